import random
import re

import pytest

from lsq_widgets.grading.model import Mark, NamedMistake, Standing, Status, Student
from lsq_widgets.grading.reports.class_report import class_report, common_mistakes
from lsq_widgets.grading.reports.similarity import Lookalike, find_lookalikes
from tests.grading.reports.records import HOMEWORK, MODEL_ANSWER, result, standing, student

OWN_WORDS = (
    "When I drew both graphs in my copy I noticed that one of them has a sharp point at the "
    "bottom, rather like the tip of a pencil, and no tangent can rest there, whereas the other is "
    "round like my grandmother's cooking pot."
)
HINDI = (
    "जब मैंने दोनों ग्राफ़ बनाए तो देखा कि एक के नीचे नुकीला कोना है जहाँ कोई स्पर्श रेखा नहीं टिकती "
    "जबकि दूसरा कटोरे की तरह गोल है।"
)
CHINESE = "我画了两个图以后发现其中一个的底部有尖角那里没有切线而另一个像碗一样圆滑"
PROOF = (
    r"Since $a = \bar y - b \bar x$, at x = xbar we get a + b xbar = ybar - b xbar + b xbar = ybar."
)


def alike(**answers):
    return find_lookalikes(HOMEWORK, ((student(name), work) for name, work in answers.items()))


@pytest.mark.parametrize("text", [OWN_WORDS, HINDI, CHINESE])
def test_a_copy_with_small_changes_is_listed(text):
    copy = f"**{text.upper().replace('PENCIL', 'pen').replace(' ', '  ')}** Done"
    found = alike(a=result(text), b=result(MODEL_ANSWER), c=result(copy), d=result(text))
    assert found == [Lookalike("writing", ("a", "c", "d"), ("why",))]


@pytest.mark.parametrize("text", [MODEL_ANSWER, PROOF, "It is smooth, with one minimum.", ""])
def test_right_or_short_answers_that_agree_are_not_evidence(text):
    assert alike(a=result(text), b=result(text)) == []


def test_the_same_picture_is_listed():
    one, other = ({"image.png": {"image/png": data}} for data in ("QUJD", "REVG"))
    found = alike(a=result("", one), b=result("", other), c=result("", one))
    assert found == [Lookalike("picture", ("a", "c"), ("why",))]


def test_planted_copies_and_no_others_are_found_in_a_large_class():
    chance, words = random.Random(1), sorted(set(OWN_WORDS.split()))
    texts = {f"s{n}": chance.choices(words, k=40) for n in range(400)}
    for n in range(0, 200, 20):
        texts[f"s{399 - n}"] = [*texts[f"s{n}"][:20], "indeed", *texts[f"s{n}"][21:]]
    found = alike(**{name: result(" ".join(text)) for name, text in texts.items()})
    assert [each.students for each in found] == [
        (f"s{n}", f"s{399 - n}") for n in range(0, 200, 20)
    ]


def test_work_on_anothers_numbers_is_listed_and_its_owner_is_not():
    def sums(given, right):
        return result(
            slope={"numbers": tuple((g, r, 0.01) for g, r in zip(given, right, strict=True))}
        )

    theirs, own = (15, 31, 107), (19, 28, 96)
    found = alike(a=sums(theirs, theirs), b=sums(theirs, own), c=sums((19, 28, 90), own))
    assert found == [Lookalike("numbers", ("b",), ("slope",), ("a",))]


def test_the_report_counts_students_and_keeps_names_as_text():
    swapped = {"score": 0, "mistakes": (NamedMistake("swapped a and b", "slope"),)}
    standings = [
        standing(result(slope=swapped, choice=swapped), "a", why=Mark(1, points=4)),
        standing(result(slope=swapped), "b", why=Mark(4, points=4)),
        standing(result(), "c", why=Mark(4, points=4)),
        Standing(Student("<b>d", "d", hold="Two files", remedy="lsq settle hw d"), Status.HELD),
        Standing(Student("e", "e", "Made-up E"), Status.MISSING),
    ]
    (mistake,) = common_mistakes(HOMEWORK, standings)
    assert (mistake.students, mistake.lesson) == (2, "Week 3, section 4")
    found = [
        Lookalike("writing", ("a", "c"), ("why",)),
        Lookalike("numbers", ("b",), ("slope",), ("c",)),
    ]
    page = class_report(HOMEWORK, standings, found, lambda each: f"{each.student.key}.html")
    text = " ".join(re.sub(r"<[^>]*>", "", page).split())
    for words in (
        *("Total scores, out of 7", "Median 5, mean 4.3, from 1 to 7", "a: 1 of 7"),
        *("&lt;b&gt;d: Two files", "lsq settle hw d", "e (Made-up E)"),
        *("a, c wrote nearly the same words", "answers of b fit the personal numbers of c"),
    ):
        assert words in text


def test_a_class_with_no_graded_work_still_has_a_report():
    assert "Nobody." in class_report(HOMEWORK, [], [], str)
