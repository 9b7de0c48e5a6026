"""Compare people's names, in any script. A name may raise a doubt, but it settles nothing."""

import unicodedata
from functools import cache


def names_agree(one: str, other: str) -> bool:
    """The same words in any usual order, run together or not."""
    return not _spellings(one).isdisjoint(_spellings(other))


def names_differ(one: str, other: str) -> bool:
    """Both are names, and neither holds a word of the other."""
    ours, theirs = ([w for w in _words(n) if len(w) > 1 and not w.isdigit()] for n in (one, other))
    shares = any(word in "".join(theirs) for word in ours)
    return bool(ours and theirs) and not (shares or any(word in "".join(ours) for word in theirs))


@cache
def _spellings(name: str) -> frozenset[str]:
    words = _words(name)
    orders = [words[turn:] + words[:turn] for turn in range(len(words))]
    return frozenset(map("".join, [*orders, sorted(words)])) - {""}


def _words(name: str) -> list[str]:
    # Vowel signs are marks, not letters, and they tell राम from रीमा.
    text = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
