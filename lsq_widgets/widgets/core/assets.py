"""The JavaScript and CSS of every widget, sent to the browser once for each kernel."""

import json
from collections.abc import Collection
from pathlib import Path

import anywidget
import traitlets

from .styles import STYLES

WIDGETS = Path(__file__).parents[1]
LOADER = (WIDGETS / "core/loader.js").read_text(encoding="utf-8")


def _sources(suffix: str) -> dict[str, str]:
    """The files in every widget's folder. The shared ones come first, so a widget's CSS wins."""
    paths = sorted(
        WIDGETS.glob(f"*/js/*{suffix}"), key=lambda path: (path.parts[-3] != "core", path)
    )
    return {
        path.relative_to(WIDGETS).as_posix(): path.read_text(encoding="utf-8") for path in paths
    }


def _style_rules(name: str, colour: str | None, dashes: list[int]) -> str:
    """A style gives a class for marks, and its colour as a variable, lighter in a dark theme."""
    base = colour or "var(--ink)"
    return (
        f".lsq {{ --base-{name}: {base}; }}"
        f".lsq {{ --{name}: color-mix(in srgb, white var(--lift), {base}); }}"
        f".lsq-{name} {{ --colour: var(--{name}); }}"
        f".lsq-curve.lsq-{name} {{ stroke-dasharray: {' '.join(map(str, dashes)) or 'none'}; }}"
    )


CSS = "\n".join(
    [*(_style_rules(name, *look) for name, look in STYLES.items()), *_sources(".css").values()]
)


class Assets(anywidget.AnyWidget):
    """Never shown: it only carries the modules that each widget's loader imports."""

    _esm = "export default {};"
    _css = CSS
    modules = traitlets.Dict().tag(sync=True)


def script_data(value: object) -> str:
    """JSON that cannot end the `script` element that holds it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def page_head(folders: Collection[str], *others: str) -> str:
    """The HTML that lets a page outside Jupyter show these kinds of widget: see `standalone.js`."""
    modules = {
        path: source
        for path, source in _sources(".js").items()
        if path.partition("/")[0] in ("core", *folders)
    } | {path: (WIDGETS / path).read_text("utf-8") for path in others}
    return (
        f'<style>{CSS}</style><script type="application/json" id="lsq-modules">'
        f'{script_data(modules)}</script><script type="module">{LOADER}</script>'
    )


_sent: Assets | None = None


def assets_id() -> str:
    global _sent
    if _sent is None or _sent.comm is None:
        _sent = Assets(modules=_sources(".js"))
    return _sent.model_id
