"""Memory a student on a real JupyterHub. As root: python -m tests.benchmarks.hub_memory

A student's figure is the memory that only their processes hold (USS), which is what one more
student adds. Libraries that the class shares are counted once, with the Hub itself.
"""

import sys
from statistics import mean

import psutil

from tests.course.hub import FIRST_LECTURE, running_hub

ALLOWANCE_MB = 500  # a student, in docs/hosting.md
MB = 2**20


def usage(hub):
    """Megabytes: a student's own, on average, and all the rest."""
    top = psutil.Process(hub.pid)
    memory = [(p.username(), p.memory_full_info()) for p in (top, *top.children(recursive=True))]
    own = [sum(m.uss for user, m in memory if user == student.name) for student in hub.students]
    return mean(own) / MB, (sum(m.pss for _, m in memory) - sum(own)) / MB


def main():
    figures = {}
    with running_hub(students=2) as hub:
        pages = {student: hub.log_in(student) for student in hub.students}
        figures["logged in, on the start page"] = usage(hub)
        for student, page in pages.items():
            hub.run_lecture(page, student)
        figures["Lecture 24 run as well"] = in_class = usage(hub)
        for lecture in sorted(hub.material.glob("notebooks/*.ipynb")):
            for student, page in pages.items():
                if lecture.name > FIRST_LECTURE:
                    hub.run_lecture(page, student, lecture.name)
        figures["every lesson run, none shut down"] = usage(hub)

    print(f"{'':40}{'MB each':>9}{'MB shared':>11}{'GB for 100':>12}{'GB for 1,000':>14}")
    for stage, (each, shared) in figures.items():
        hundred, thousand = ((shared + students * each) / 1024 for students in (100, 1000))
        print(f"{stage:40}{each:9.0f}{shared:11.0f}{hundred:12.0f}{thousand:14.0f}")
    share = in_class[0] / ALLOWANCE_MB
    print(f"In a lecture a student uses {share:.2f} of the {ALLOWANCE_MB} MB allowed (at most 1).")
    return share > 1


if __name__ == "__main__":
    sys.exit(main())
