"""Curricula: rules for choosing k of a word's scored sentences."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ctxinfo_lib.errors import UserError, unknown_name
from ctxinfo_lib.own_code import Named, function_name, load_function, named, source_of
from ctxinfo_lib.text.words import caseless, words

CURRICULA = ("low", "non_high", "random", "non_low", "high")  # the paper's
ADDED = ("longest", "matched_low", "matched_high", "scaffolded", "reversed", "diverse", "representative")
UNSCORED = ("random", "longest", "representative")  # these read no score
ORDERED = ("scaffolded", "reversed")
_FROM_HALF = ("non_high", "non_low", "matched_low", "matched_high")
_GROUP = 8  # sentences of nearly one length
_REACH = 5  # the learners' window
_VARIETY = 0.5  # its weight in `diverse`, beside the score's


def curriculum_name(curriculum: str | Callable[..., Any]) -> str:
    """A built-in curriculum's name as it is, and the user's function as `Named`."""
    source = source_of(curriculum)
    if callable(source):
        name = getattr(source, "__name__", "own")
        return named(f"own:{name}" if name in (*CURRICULA, *ADDED, "none") else name, source)
    if source in (*CURRICULA, *ADDED):
        return source
    if function := function_name(str(source), "curriculum"):
        load_function(function, "curriculum")  # a fault in it should not wait for the corpus to be read
        return function
    raise unknown_name("curriculum", str(source), [*CURRICULA, *ADDED, "FILE.py:NAME"])


def largest_k(curriculum: str, pool_size: int) -> int:
    return pool_size // 2 if curriculum in _FROM_HALF else pool_size


def stand_in(curriculum: str, k: int, pool_size: int) -> str:
    """One name for those of the paper's curricula that take the same sentences, so that they train once."""
    if k == pool_size and curriculum in ("low", "high"):
        return "random"
    if k == pool_size // 2:
        return {"non_low": "high", "non_high": "low"}.get(curriculum, curriculum)
    return curriculum


def word_random(word: str, seed: int, purpose: str) -> np.random.Generator:
    """A word's own generator: its draws do not depend on the other words or the process."""
    return np.random.default_rng([seed, zlib.crc32(f"{purpose} {word}".encode())])


def select(
    scores: Sequence[float] | np.ndarray, curriculum: str, k: int, random: np.random.Generator
) -> list[int]:
    """The positions that one of the paper's curricula takes. A larger k keeps a smaller one's choices."""
    size = len(scores)
    if k > largest_k(curriculum, size):
        raise UserError(f"The {curriculum} curriculum cannot take {k} sentences from a pool of {size}.")
    rising = np.argsort(scores, kind="stable")
    falling = rising[::-1]
    if curriculum == "low":
        return rising[:k].tolist()
    if curriculum == "high":
        return falling[:k].tolist()
    allowed = {"random": np.arange(size), "non_high": rising[: size // 2], "non_low": falling[: size // 2]}
    return random.permutation(allowed[curriculum])[:k].tolist()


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
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    tokens = words(caseless(sentence))
    at = tokens.index(word)
    return set(tokens[max(at - _REACH, 0) : at + _REACH + 1]) - ENGLISH_STOP_WORDS - {word}


def _diverse(word: str, pool: Sequence[str], scores: np.ndarray, k: int) -> list[int]:
    near = [_neighbours(sentence, word) for sentence in pool]
    columns = {other: i for i, other in enumerate(sorted(set().union(*near)))}
    has = np.zeros((len(pool), len(columns)))
    for row, own in enumerate(near):
        has[row, [columns[other] for other in own]] = 1
    worth, quality = np.log1p(has.sum(0)), pd.Series(scores).rank().to_numpy() / len(pool)
    chosen: list[int] = []
    for _ in range(k):
        gain = has @ (worth / (1 + has[chosen].sum(0)))
        gain[chosen] = 0
        # Rounded, so that a tie goes the same way on every processor.
        value = ((1 - _VARIETY) * quality + _VARIETY * gain / (gain.max() or 1)).round(9)
        value[chosen] = -1
        chosen.append(int(value.argmax()))
    return chosen


def _positions(
    word: str, pool: Sequence[str], scores: np.ndarray, curriculum: str, k: int, seed: int
) -> Sequence[int]:
    if curriculum in CURRICULA:
        return select(scores, curriculum, k, word_random(word, seed, curriculum))
    if curriculum == "diverse":
        return _diverse(word, pool, scores, k)
    if curriculum == "longest":
        return sorted(range(len(pool)), key=lambda i: -len(pool[i]))[:k]
    if curriculum in ORDERED:
        same_as_random = select(scores, "random", k, word_random(word, seed, "random"))
        return sorted(same_as_random, key=lambda i: scores[i], reverse=curriculum == "scaffolded")
    best = {"matched_high": np.argmax, "matched_low": np.argmin}[curriculum]
    return [group[best(scores[group])] for group in _matched(pool, k, word_random(word, seed, "matched"))]


def _choose_own(
    pools: Mapping[str, list[str]], scores: Mapping[str, np.ndarray], curriculum: Named, k: int, seed: int
) -> dict[str, list[str]]:
    function, chosen = load_function(curriculum, "curriculum"), {}
    for word, pool in pools.items():
        try:
            taken = list(
                function(word, list(pool), np.array(scores[word]), k, word_random(word, seed, "own"))
            )
        except (Exception, SystemExit) as error:
            raise UserError(f"The curriculum {curriculum} raised {error!r} for {word!r}.") from error
        if len(taken) != k:
            raise UserError(
                f"The curriculum {curriculum} returned {len(taken)} sentences, not {k}, for {word!r}."
            )
        if not all(isinstance(one, str) for one in taken) or Counter(taken) - Counter(pool):
            raise UserError(
                f"The curriculum {curriculum} should return sentences that it was given, each at most once. "
                f"For {word!r} it returned {str(taken)[:200]}."
            )
        chosen[word] = list(map(str, taken))
    return chosen


def choose(
    pools: Mapping[str, list[str]],
    scores: Mapping[str, np.ndarray],
    curriculum: str,
    k: int,
    seed: int,
) -> dict[str, list[str]]:
    """Each word's k sentences, by any curriculum but `representative`, which needs a background model."""
    if isinstance(curriculum, Named):
        return _choose_own(pools, scores, curriculum, k, seed)
    return {
        word: [pool[i] for i in _positions(word, pool, scores[word], curriculum, k, seed)]
        for word, pool in pools.items()
    }


def as_table(chosen: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A row for each word and chosen sentence, in their order."""
    pairs = [(word, sentence) for word, sentences in chosen.items() for sentence in sentences]
    return pd.DataFrame(pairs, columns=["word", "sentence"])
