"""Curricula that the paper lacks: controls for length, orders of study, and score with variety."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import rankdata
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.learning.curricula import select, word_random
from ctxinfo_lib.learning.pools import plain_words

VERSION = 1
ADDED = ("longest", "matched_low", "matched_high", "scaffolded", "reversed", "diverse")
ORDERED = ("scaffolded", "reversed")
_GROUP = 8  # sentences of nearly one length
_REACH = 5  # the learners' window


def _matched(pool: Sequence[str], k: int, random: np.random.Generator) -> np.ndarray:
    """k random groups of neighbours in length, a row of positions for each."""
    width = min(_GROUP, len(pool) // k)
    if width < 2:
        raise UserError(f"The matched curricula cannot take {k} sentences from a pool of {len(pool)}.")
    by_length = np.argsort([len(sentence) for sentence in pool], kind="stable")
    groups = by_length[: len(pool) // width * width].reshape(-1, width)
    # Shuffled within a group too, so that tied scores favour neither end.
    return random.permuted(random.permutation(groups)[:k], axis=1)


def _neighbours(sentence: str, word: str) -> set[str]:
    tokens = plain_words(sentence)
    at = tokens.index(word)
    return set(tokens[max(at - _REACH, 0) : at + _REACH + 1]) - ENGLISH_STOP_WORDS - {word}


def _diverse(word: str, pool: Sequence[str], scores: np.ndarray, k: int, weight: float) -> list[int]:
    near = [_neighbours(sentence, word) for sentence in pool]
    columns = {other: i for i, other in enumerate(sorted(set().union(*near)))}
    has = np.zeros((len(pool), len(columns)))
    for row, own in enumerate(near):
        has[row, [columns[other] for other in own]] = 1
    worth, quality = np.log1p(has.sum(0)), rankdata(scores) / len(pool)
    chosen: list[int] = []
    for _ in range(k):
        gain = has @ (worth / (1 + has[chosen].sum(0)))
        gain[chosen] = 0
        # Rounded, so that a tie goes the same way on every processor.
        value = ((1 - weight) * quality + weight * gain / (gain.max() or 1)).round(9)
        value[chosen] = -1
        chosen.append(int(value.argmax()))
    return chosen


def _positions(
    word: str, pool: Sequence[str], scores: np.ndarray, curriculum: str, k: int, seed: int, diversity: float
) -> Sequence[int]:
    if curriculum == "diverse":
        return _diverse(word, pool, scores, k, diversity)
    if curriculum == "longest":
        return sorted(range(len(pool)), key=lambda i: -len(pool[i]))[:k]
    if curriculum in ORDERED:
        same_as_random = select(scores, "random", k, word_random(word, seed, "random"))
        return sorted(same_as_random, key=lambda i: scores[i], reverse=curriculum == "scaffolded")
    best = {"matched_high": np.argmax, "matched_low": np.argmin}[curriculum]
    return [group[best(scores[group])] for group in _matched(pool, k, word_random(word, seed, "matched"))]


def choose_added(
    pools: Mapping[str, list[str]],
    scores: Mapping[str, np.ndarray],
    curriculum: str,
    k: int,
    seed: int,
    diversity: float = 0,
) -> dict[str, list[str]]:
    """Each word's k sentences. `diversity` is the weight of variety in `diverse`, from 0 to 1."""
    return {
        word: [pool[i] for i in _positions(word, pool, scores[word], curriculum, k, seed, diversity)]
        for word, pool in pools.items()
    }
