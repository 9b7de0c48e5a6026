"""A homework's answer boxes and buttons, worked by touch, in Jupyter or on the site."""

import json
import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def form_with(page, variable):
    """The boxes and buttons of the answer cell that sets `variable`."""
    return page.locator("form.lsq-answer").filter(has=page.locator(f"[name={variable}]"))


def cell_of(form):
    return form.locator("xpath=..")


def reply_to(form):
    return form.locator("xpath=../following-sibling::*[1]").locator(".jp-OutputArea")


def tap(form, name):
    form.get_by_role("button", name=name, exact=True).tap()


def type_in(box, text):
    box.tap()
    box.page.keyboard.press("Control+a")
    box.page.keyboard.insert_text(text)


def fill_in(page, **typed):
    """Fill in one cell's boxes, or choose a letter. Returns their form."""
    for variable, text in typed.items():
        boxes = page.locator(f"[name={variable}]")
        if boxes.first.get_attribute("type") == "radio":
            page.locator(f"[name={variable}][value={text}]").tap()
        else:
            type_in(boxes, text)
    return form_with(page, variable)


def answer(page, **typed):
    """Fill in one cell's boxes and press Check. Returns the reply."""
    form = fill_in(page, **typed)
    tap(form, "Check")
    return reply_to(form)


def hand_in(page):
    """Press Hand in, and return what it says is missing."""
    tap(page, "Hand in")
    report = page.locator(".lsq-hand-in [role=status]").first
    expect(report).to_contain_text(re.compile("[✓⚠]"))
    return report


def download(page):
    with page.expect_download() as started:
        tap(page, "Download my homework")
    return started.value.suggested_filename, json.loads(started.value.path().read_bytes())
