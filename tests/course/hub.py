"""A real JupyterHub on loopback, set up as docs/hosting.md says, with throwaway accounts."""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbformat.v4 import new_code_cell
from playwright.sync_api import Browser, expect, sync_playwright

from tests.browser.lab import free_port, launch_chromium, new_context
from tests.course.machine import checkout, clean_environment, serving
from tests.course.scratch import commit_all, edit_notebook, put, run

FIRST_LECTURE = "01_least_squares_line.ipynb"


@dataclass(frozen=True)
class Person:
    name: str
    password: str
    home: Path
    path: str

    def run(self, script):
        return run(
            *("bash", "-c", script),
            cwd=self.home,
            env=clean_environment(self.home, PATH=self.path, USER=self.name),
            user=self.name,
            group=self.name,
            extra_groups=[],
        )


@dataclass
class Hub:
    root: Path
    url: str
    pid: int
    material: Path
    instructor: Person
    students: list[Person]
    outsider: Person
    browser: Browser
    outside_requests: list[str] = field(default_factory=list)

    def submit_password(self, person):
        page = new_context(self.browser, self.outside_requests).new_page()
        page.goto(self.url)
        page.get_by_label("Username").fill(person.name)
        page.get_by_label("Password").fill(person.password)
        page.get_by_role("button", name="Sign in").click()
        return page

    def log_in(self, person):
        page = self.submit_password(person)
        page.wait_for_url("**/least-squares/notebooks/00_start_here.ipynb*")
        expect(page.locator(".jp-Notebook:visible h1").first).to_be_visible()
        expect(page.locator("#filebrowser")).to_be_hidden()
        expect(page.get_by_text("| Idle")).to_be_visible()
        expect(page.locator("#jupyterlab-splash, .jp-Dialog")).to_have_count(0)
        return page

    def run_lecture(self, page, person, lecture=FIRST_LECTURE, last_cell="pass"):
        """Runs every cell of the lecture without an error, and then `last_cell`."""
        path = f"least-squares/notebooks/{lecture}"
        ending = new_code_cell(f"print('All', 'run')\n{last_cell}")
        edit_notebook(person.home / path, lambda notebook: notebook.cells.append(ending))
        page.goto(f"{self.url}/user/{person.name}/lab/tree/{path}?reset")
        page.get_by_text("| Idle").wait_for()
        page.locator(".lm-MenuBar-item", has_text="Run").click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        page.get_by_text("All run", exact=True).wait_for(state="attached", timeout=180_000)


def _account(stack, name, root, path):
    person = Person(name, secrets.token_hex(12), root / "home" / name, path)
    run("useradd", "--create-home", "--user-group", "--home-dir", person.home, name)
    stack.callback(run, "userdel", "--force", name)
    run("chpasswd", input=f"{name}:{person.password}\n", stdin=None)
    # Unlike a repository on the web, one in another user's folder must be declared safe.
    put(person.home / ".gitconfig", "[safe]\ndirectory = *\n")
    return person


@contextmanager
def running_hub(students):
    assert os.geteuid() == 0, "This makes throwaway accounts, so it has to run as root."
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hub")))
        root.chmod(0o755)
        (root / "home").mkdir()
        group = f"lsq{secrets.token_hex(2)}"
        folder = root / group
        path = f"{folder}/env/bin:{os.defpath}"
        instructor, outsider, *members = (
            _account(stack, f"{group}-{role}", root, path)
            for role in ("teacher", "other", *(f"s{n + 1}" for n in range(students)))
        )

        source = checkout(instructor.home / "source")
        run("chown", "-R", instructor.name, source)
        instructor.run("python3 -m venv .venv && .venv/bin/pip install --no-cache-dir ./source")
        instructor.run(".venv/bin/lsq init course")
        instructor.run("cd course && ~/.venv/bin/lsq publish ../public --homework none")
        material = shutil.copytree(instructor.home / "public", root / "material")
        commit_all(material)

        stack.callback(subprocess.run, ["groupdel", group])
        installer = instructor.home / "course/binder/hub/install"
        run("bash", installer, material.as_uri(), instructor.name, folder)
        for student in members:
            run("usermod", "--append", "--groups", group, student.name)

        url = f"http://127.0.0.1:{free_port()}"
        command = [
            *(folder / "env/bin/jupyterhub", "-f", folder / "jupyterhub_config.py"),
            f"--JupyterHub.bind_url={url}",
            f"--JupyterHub.hub_port={free_port()}",
            f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
        ]
        log = root / "hub.log"
        environment = clean_environment(root, PATH=os.environ["PATH"])
        process = stack.enter_context(
            serving(command, f"{url}/hub/health", log, cwd=root, env=environment)
        )
        stack.callback(lambda: print(*re.findall(r"^\[[EC] .*", log.read_text(), re.M), sep="\n"))
        browser = launch_chromium(stack.enter_context(sync_playwright()))
        yield Hub(root, url, process.pid, material, instructor, members, outsider, browser)
