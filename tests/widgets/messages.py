"""Speak to a widget as its JavaScript does."""


def change(widget, splice=None, **changes):
    stamp = widget.work["stamp"]
    settings = {**changes, "stamp": stamp + 1}
    widget.receive({"kind": "change", "base": stamp, "set": settings, "splice": splice or {}})
    return widget.result
