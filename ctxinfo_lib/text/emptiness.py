"""How much of a context carries meaning."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ctxinfo_lib.text.words import fold, words

_FILLERS = """
absolutely actually admittedly anyway apparently basically certainly clearly definitely essentially fact
fairly frankly guess honest honestly just kind know like literally matter mean needless obviously okay pretty
probably quite really said say simply somewhat sort speak speaking stuff suppose thing things think totally
truly truth uh um way
"""
_EMPTY = ENGLISH_STOP_WORDS | set(_FILLERS.split())
_USUAL_SHARE = 0.45
_PRIOR_WORDS = 2


def is_empty(word: str) -> bool:
    return fold(word).partition("'")[0] in _EMPTY


def density(masked: str) -> float:
    """The share of words that are neither function words nor fillers, over its usual value in prose."""
    context = words(masked)
    full = sum(not is_empty(word) for word in context)
    return (full / _USUAL_SHARE + _PRIOR_WORDS) / (len(context) + _PRIOR_WORDS)
