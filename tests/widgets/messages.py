"""Change a widget's work as its JavaScript does. The tests in tests/js/ use the real sender."""


def change(widget, splice=None, **changes):
    work, splice, fingerprints = widget.work, splice or {}, widget.setup["fingerprints"]
    touched = {fingerprints[key] for key in (*changes, *splice)}
    edited = {key: mark for key, mark in fingerprints.items() if mark in touched} | work["edited"]
    stamp = f"{int(work['stamp'].partition('-')[0]) + 1:013}-test"
    settings = {**changes, "edited": edited, "stamp": stamp}
    widget.receive({"kind": "change", "base": work["stamp"], "set": settings, "splice": splice})
    return widget.result


def drawn(plot, style):
    """The points of a plot's marks in this style."""
    return [point for mark in plot["marks"] if mark["style"] == style for point in mark["points"]]
