"""The small network on top of `best` and `fast`. It finds the clues to a blank, and rates what they give.

`forward` is written once, for numpy arrays, which score, and for torch tensors, which learn.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ctxinfo_lib.scorers.heads import into_unit_range
from ctxinfo_lib.scorers.reading import Readings, joined, token_rows
from ctxinfo_lib.scorers.saved import Arrays, prefixed, under

_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])
PLACES = 2 * len(_DISTANCES) + 1
_BATCH = 32


@dataclass(frozen=True)
class Design:
    """Sizes and training settings. Those of `DESIGNS` were chosen on the `dev` parts."""

    networks: int  # that see the word
    blank_networks: int  # that do not
    width: int
    epochs: int
    rate: float = 2e-3
    decay: float = 0.05
    within_weight: float = 1  # of the error that is left when each word's mean is taken out
    clue_weight: float = 0.05
    pair_weight: float = 0
    contrast_weight: float = 0.5
    contrast_repeats: int = 1  # in an epoch
    dropout: tuple[float, float] = (0.2, 0.5)  # of measured features, and of an encoder's vectors
    vector_scale: tuple[float, float] = (0.3, 0.1)  # of those vectors, for a token and for a whole context


DESIGNS = {
    "best": Design(networks=4, blank_networks=1, width=64, epochs=5, pair_weight=2, contrast_repeats=2),
    "fast": Design(
        networks=4, blank_networks=2, width=48, epochs=5, rate=5e-3, dropout=(0.05, 0.3), clue_weight=0.15
    ),
}


def place_codes(offsets: np.ndarray) -> np.ndarray:
    """A code under `PLACES` for each signed distance from the blank. Far places share one."""
    return len(_DISTANCES) + np.sign(offsets) * np.searchsorted(_DISTANCES, np.abs(offsets))


@dataclass(frozen=True)
class Inputs:
    """Contexts, with their tokens laid end to end."""

    tokens: np.ndarray  # (tokens, features)
    codes: np.ndarray  # (tokens, a few), each of which has a learned vector
    whole: np.ndarray  # (contexts, features)
    sizes: np.ndarray  # (contexts,), in tokens
    spelling: np.ndarray  # of each token
    known: np.ndarray  # (contexts,): whether the word is a real one
    vectors: tuple[int, int]  # how many of the last features of `tokens` and `whole` are an encoder's vectors

    @classmethod
    def of(cls, readings: Readings, names: Sequence[str]) -> "Inputs":
        """From the readings with these names. A name with `vector` in it is an encoder's vector."""
        of_tokens = [name for name in names if name.startswith("each_")]
        of_whole = [name for name in names if name not in of_tokens]
        token_scalars = [readings[name] for name in of_tokens if "vector" not in name]
        token_vectors = [readings[name] for name in of_tokens if "vector" in name]
        # Users' contexts can be far longer than any in training, so counts are taken on a log scale.
        whole_scalars = [np.arcsinh(readings[name]) for name in of_whole if "vector" not in name]
        whole_vectors = [readings[name] for name in of_whole if "vector" in name]
        codes = [place_codes(readings["each_offset"])]
        if "each_code" in readings:
            codes.append(PLACES + readings["each_code"])
        return cls(
            np.hstack(token_scalars + token_vectors),
            np.column_stack(codes),
            np.hstack(whole_scalars + whole_vectors, dtype=np.float32),
            readings["sizes"],
            readings["each_token"],
            readings["known"],
            (sum(part.shape[1] for part in token_vectors), sum(part.shape[1] for part in whole_vectors)),
        )

    @staticmethod
    def write(parts: Iterable["Inputs"], folder: Path) -> None:
        """Lay the parts end to end on disk, holding one at a time. Their floats are 16 and 32 bits wide."""
        small = []
        with (folder / "tokens").open("wb") as tokens, (folder / "whole").open("wb") as whole:
            for part in parts:
                tokens.write(part.tokens.astype(np.float16, casting="no").tobytes())
                whole.write(part.whole.tobytes())
                spelling = part.spelling.astype(str)
                small.append(
                    {"codes": part.codes, "sizes": part.sizes, "spelling": spelling, "known": part.known}
                )
        arrays: dict[str, Any] = joined(small)
        np.savez(folder / "small.npz", vectors=part.vectors, **arrays)

    @classmethod
    def mapped(cls, folder: Path) -> "Inputs":
        """What `write` wrote. The features take gigabytes, so all processes read one copy."""
        small = dict(np.load(folder / "small.npz"))
        tokens = np.memmap(folder / "tokens", np.float16, "r").reshape(len(small["codes"]), -1)
        whole = np.memmap(folder / "whole", np.float32, "r").reshape(len(small["sizes"]), -1)
        return cls(tokens=np.asarray(tokens), whole=np.asarray(whole), **small)

    def batch(self, contexts: np.ndarray) -> dict[str, np.ndarray]:
        rows = token_rows(self.sizes, contexts)
        owner = np.arange(len(contexts)).repeat(self.sizes[contexts])  # each token's context
        return {
            "tokens": self.tokens[rows],
            "codes": self.codes[rows],
            "whole": self.whole[contexts],
            "owner": owner,
            "member": (np.arange(len(contexts))[:, None] == owner).astype(np.float32),
            "has_left": (np.diff(owner, prepend=-1) == 0).astype(np.float32)[:, None],
        }


def forward(weights: Mapping[str, Any], batch: Mapping[str, Any], xp: Any = np) -> tuple[Any, Any]:
    """A rating for each context, and for each token the logit that it is a clue. `xp` is numpy or torch."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    def relu(values: Any) -> Any:
        return values.clip(min=0) if xp is np else values.relu()

    member, has_left = batch["member"], batch["has_left"]  # (contexts, tokens) and (tokens, 1)
    count = member.sum(1)[:, None] + 1e-6
    whole = layer("whole", batch["whole"])  # (contexts, width)
    each = relu(layer("tokens", batch["tokens"]) + weights["codes"][batch["codes"]].sum(1))  # (tokens, width)

    # Each token reads its two neighbours, and then its whole context.
    left, right = xp.roll(each, 1, 0) * has_left, xp.roll(each * has_left, -1, 0)
    each = each + relu(layer("neighbours", xp.hstack([left, each, right])))
    summary = xp.hstack([member @ each / count, whole]) @ weights["summary"]
    each = each + relu(layer("mixed", each) + summary[batch["owner"]])

    # Three views of the context: its main clue, all its clues together, and its average token.
    clue = layer("clue", each).clip(-15, 15)
    odds = xp.exp(clue)
    main = member @ (odds * each) / (member @ odds + 1e-6)
    together = xp.log1p(member @ (odds / (1 + odds) * each))
    hidden = relu(layer("hidden", xp.hstack([main, together, member @ each / count, whole])))
    return layer("rating", xp.hstack([hidden, whole]))[:, 0], clue[:, 0]


@dataclass(frozen=True)
class Ensemble:
    """Networks that differ only in their seed."""

    networks: Sequence[Arrays]

    @classmethod
    def opened(cls, name: str, arrays: Arrays) -> "Ensemble":
        own = under(name, arrays)
        count = len({key.partition(".")[0] for key in own})
        return cls([under(str(number), own) for number in range(count)])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        found: dict[str, np.ndarray] = {}
        for number, weights in enumerate(self.networks):
            found |= prefixed(f"{name}.{number}", weights)
        return found

    def __call__(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """Scores from 0 to 1, and each token's chance of being a clue."""
        ratings, clues = [], []
        for start in range(0, len(inputs.sizes), _BATCH):
            batch = inputs.batch(np.arange(start, min(start + _BATCH, len(inputs.sizes))))
            batch["tokens"] = batch["tokens"].astype(np.float32, copy=False)
            each_rating, each_clue = zip(*(forward(weights, batch) for weights in self.networks), strict=True)
            ratings.append(np.mean(each_rating, 0, float))
            clues.append(np.mean(each_clue, 0, float))
        return into_unit_range(np.concatenate(ratings)), 1 / (1 + np.exp(-np.concatenate(clues)))
