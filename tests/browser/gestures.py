"""What a student does to a widget, and reads from it."""

import re

from playwright.sync_api import expect


def settled(widget):
    """Wait until Python has answered the widget's latest change."""
    expect(widget).to_have_attribute("data-fresh", "true")
    return widget


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()
    return settled(widget)


def centre(locator):
    locator.evaluate("element => element.scrollIntoView({block: 'nearest'})")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def on_screen(widget, x, y, plot="data"):
    """The pixel at which the axes' own tick labels put (x, y)."""
    area = widget.locator(f"[data-plot={plot}] .lsq-area")
    area.evaluate("element => element.scrollIntoView({block: 'center'})")
    area.page.wait_for_timeout(150)
    return area.evaluate(
        """(area, point) => ["middle", "end"].map((anchor, axis) => {
            const ticks = [...area.querySelectorAll(`.lsq-axes > text[text-anchor=${anchor}]`)];
            const [[v0, p0], [v1, p1]] = [ticks[0], ticks.at(-1)].map((tick) => [
                Number(tick.textContent.replace("−", "-")),
                axis ? tick.getAttribute("y") - 5 : Number(tick.getAttribute("x")),
            ]);
            const corner = area.getBoundingClientRect();
            const share = (point[axis] - v0) / (v1 - v0);
            return (axis ? corner.top : corner.left) + p0 + share * (p1 - p0);
        })""",
        [x, y],
    )


def drag(widget, start, end, plot="data", release=True):
    """Drag between two places given in the plot's own units."""
    start, end = (on_screen(widget, *place, plot) for place in (start, end))
    mouse = widget.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=4)
    if release:
        mouse.up()
        settled(widget)


def paste(target, text):
    """Paste, and wait until Python has read the text."""
    target.focus()
    target.evaluate(
        """(element, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const details = {clipboardData, bubbles: true, cancelable: true};
            element.dispatchEvent(new ClipboardEvent("paste", details));
        }""",
        text,
    )
    expect(target.page.get_by_text("Reading…", exact=True)).to_have_count(0)


def box(widget, label):
    return widget.get_by_label(label, exact=True)


def readout(widget, curve):
    return widget.locator(f"[data-curve={curve}]")


def numbers(locator):
    locator.scroll_into_view_if_needed()  # JupyterLab does not lay out cells that are out of sight
    expect(locator).to_contain_text(re.compile(r"\d"), use_inner_text=True)
    text = locator.inner_text().replace("− ", "-").replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]
