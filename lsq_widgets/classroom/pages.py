"""The HTML round the scripts of the phones and of the projector."""

from pathlib import Path

from ..widgets.core.assets import page_head, script_data

_STYLE, _PHONE, _PROJECTOR = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("classroom.css", "phone.js", "projector.js")
)
PHONE_PAGE = (
    '<!doctype html><html lang="en" class="phone"><meta charset="utf-8"><title>Join in</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    f'<link rel="icon" href="data:,">{page_head(["explorer"], "answer_boxes/source.js")}'
    f'<style>{_STYLE}</style><script type="module">{_PHONE}</script>'
    '<p role="status">Joining…</p><form><fieldset class="lsq"></fieldset></form>'
)


def projector_head(activities: dict, can_join: bool) -> str:
    """What makes a lesson's page the projector's."""
    return (
        f"<script>lsqActivities = {script_data(list(activities))};"
        f"lsqCanJoin = {script_data(can_join)}</script>"
        f'<style>{_STYLE}</style><script type="module">{_PROJECTOR}</script>'
    )
