"""Plain text, users' headings included, written so that Markdown and LaTeX show it as it is."""

import re
import unicodedata

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣᵇᵖ", "₀₁₂₃₄₅₆₇₈₉"
_LATEX = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "[": "{[}",
    "₹": "Rs",
    "ŷ": r"$\hat{y}$",
    "−": "$-$",
    "½": "$_{1/2}$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "≈": r"$\approx$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "∆": r"$\Delta$",
    "⋅": r"$\cdot$",
    "′": "$'$",
    "∞": r"$\infty$",
    "√": r"$\surd$",
    "°": r"$^\circ$",
    **{sign: f"${sign}$" for sign in "<>|"},
}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
# TeX has no command for a Greek letter that looks like a Latin one.
_LOOK_ALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))


def as_markdown(text: str) -> str:
    """Disarms all that could begin markup, mathematics or a link."""

    def disarmed(match: re.Match[str]) -> str:
        # MathJax reads the page after Markdown has removed the escapes, but it leaves code alone.
        if match[0][0] in "$\\":
            return f"`{match[0]}`"
        return "&#96;" if match[0] == "`" else f"\\{match[0]}"

    marks = r"[$\\]+|[`*_\[\]<>|~&#@]|:(?=//)|(?<=www)\."
    return re.sub(marks, disarmed, " ".join(text.split()))


def as_latex(text: str) -> str:
    pieces = re.findall(f"[{_RAISED}]+|[{_LOWERED}]+|.", " ".join(text.split()))
    # Mathematics that follows mathematics joins it, since $$ would begin a display.
    return re.sub(r"(?<!\\)\$\$", "{}", "".join(map(_latex_piece, pieces)))


def _latex_piece(piece: str) -> str:
    plain = unicodedata.normalize("NFKC", piece).replace("−", "-")
    if piece[0] in _RAISED + _LOWERED:
        return f"${'^' if piece[0] in _RAISED else '_'}{{{plain}}}$"
    if greek := _GREEK.fullmatch(unicodedata.name(plain[0], "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return _LOOK_ALIKES.get(plain) or f"$\\{name if greek[1] == 'SMALL' else name.title()}$"
    return _LATEX.get(piece, piece)
