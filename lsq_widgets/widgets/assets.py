"""The JavaScript and CSS of every widget, sent to the browser once for each kernel."""

from pathlib import Path

import anywidget
import traitlets

from lsq_widgets.display import palette

HERE = Path(__file__).parent
LOADER = (HERE / "js" / "loader.js").read_text(encoding="utf-8")


def _style_sheet() -> str:
    colours = {
        "points": palette.POINTS,
        "line": palette.LINE,
        "guess": palette.GUESS,
        "residual": palette.RESIDUAL,
        **{f"other-{index}": colour for index, colour in enumerate(palette.OTHERS)},
    }
    variables = "".join(f"--lsq-base-{name}: {colour};" for name, colour in colours.items())
    return f".lsq {{{variables}}}\n" + (HERE / "widgets.css").read_text(encoding="utf-8")


class Assets(anywidget.AnyWidget):
    """Never shown: it only carries the modules that each widget's loader imports."""

    _esm = "export default {};"
    _css = _style_sheet()
    modules = traitlets.Dict().tag(sync=True)


_sent: Assets | None = None


def assets_id() -> str:
    global _sent
    if _sent is None or _sent.comm is None:
        sources = {path.name: path.read_text(encoding="utf-8") for path in HERE.glob("js/*.js")}
        _sent = Assets(modules=sources)
    return _sent.model_id
