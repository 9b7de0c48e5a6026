"""The JavaScript and CSS of every widget, sent to the browser once for each kernel."""

from pathlib import Path

import anywidget
import traitlets

from lsq_widgets.display import palette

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


def _style_sheet() -> str:
    colours = {
        "points": palette.POINTS,
        "fit": palette.LINE,
        "guess": palette.GUESS,
        "residual": palette.RESIDUAL,
        "other-0": palette.OTHERS[0],
        "other-1": palette.OTHERS[1],
    }
    variables = "".join(
        f"--base-{name}: {colour}; --{name}: color-mix(in srgb, white var(--lift), {colour});"
        for name, colour in colours.items()
    )
    return "\n".join([f".lsq {{{variables}}}", *_sources(".css").values()])


class Assets(anywidget.AnyWidget):
    """Never shown: it only carries the modules that each widget's loader imports."""

    _esm = "export default {};"
    _css = _style_sheet()
    modules = traitlets.Dict().tag(sync=True)


_sent: Assets | None = None


def assets_id() -> str:
    global _sent
    if _sent is None or _sent.comm is None:
        _sent = Assets(modules=_sources(".js"))
    return _sent.model_id
