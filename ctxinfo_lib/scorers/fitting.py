"""Train one network on rated contexts."""

from collections.abc import Iterator
from math import ceil

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ctxinfo_lib.scorers.network import Design, Inputs, forward
from ctxinfo_lib.scorers.reading import token_rows
from ctxinfo_lib.text.words import caseless, words

_BATCH = 64  # contexts, of whole words
_FEWEST_STEPS = 200  # a small table is read more often
# The first role should score above the second, by the margin.
_ORDERED = [
    ("true", "padded", 0.08),
    ("true", "misleading", 0.35),
    ("true", "shuffled", 0.2),
    ("definition", "false_definition", 0.35),
    ("cause", "reversed_cause", 0.35),
]
_ALIKE = ("before", "after")


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: 1 + len(rows) // most]


class _Scaling:
    """Standardises a layer's inputs, and drops some, by changing its weights instead."""

    def __init__(self, values: np.ndarray, vectors: int, scale: float, dropout: tuple[float, float]) -> None:
        sample = values.astype(np.float32)
        is_vector = np.arange(values.shape[1]) >= values.shape[1] - vectors
        spread = np.where(sample.std(0) > 1e-4, sample.std(0), np.inf)
        self._centre = torch.tensor(sample.mean(0))
        self._scale = torch.tensor(np.where(is_vector, scale, 1) / spread, dtype=torch.float32)
        self._kept = torch.tensor(1 - np.where(is_vector, dropout[1], dropout[0]), dtype=torch.float32)

    def applied(self, weight: Tensor, bias: Tensor, random: torch.Generator | None) -> tuple[Tensor, Tensor]:
        scale = self._scale
        if random:
            scale = scale * torch.bernoulli(self._kept, generator=random) / self._kept
        weight = weight * scale[:, None]
        return weight, bias - self._centre @ weight


def _start(inputs: Inputs, codes: int, width: int, mean: float, random: torch.Generator) -> dict[str, Tensor]:
    shapes = {
        "tokens": (inputs.tokens.shape[1], width),
        "whole": (inputs.whole.shape[1], width // 2),
        "neighbours": (3 * width, width),
        "summary": (width + width // 2, width),
        "mixed": (width, width),
        "clue": (width, 1),
        "hidden": (3 * width + width // 2, width),
        "rating": (width + width // 2, 1),
    }
    weights = {"codes": 0.1 * torch.randn(codes, width, generator=random)}
    for name, (size_in, size_out) in shapes.items():
        weights[name] = torch.randn(size_in, size_out, generator=random) / (3 * size_in) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(size_out)
    del weights["summary_bias"]
    weights["rating"] *= 0.1
    weights["rating_bias"] += mean
    weights["clue_bias"] -= 2
    return {name: values.requires_grad_() for name, values in weights.items()}


def _clue_labels(inputs: Inputs, clues: pd.Series) -> np.ndarray:
    named = [set(words(caseless(cell))) for cell in clues]
    owners = np.arange(len(named)).repeat(inputs.sizes)
    return np.array([token in named[row] for token, row in zip(inputs.spelling, owners, strict=True)], "f")


def _batches(groups: list[np.ndarray], epochs: int, seed: int) -> Iterator[list[np.ndarray]]:
    random, batch = np.random.default_rng(seed), []
    for _ in range(epochs):
        for index in random.permutation(len(groups)):
            rows = random.permutation(groups[index])
            for start in range(0, len(rows), _BATCH):
                batch.append(rows[start : start + _BATCH])
                if sum(map(len, batch)) >= _BATCH:
                    yield batch
                    batch = []


def _pair_loss(scores: Tensor, roles: np.ndarray, same_word: np.ndarray) -> Tensor:
    def differences(first: str, second: str) -> Tensor:
        left, right = np.nonzero(same_word & (roles == first)[:, None] & (roles == second))
        return scores[left] - scores[right]

    shortfalls = [(margin - differences(first, second)).clip(min=0) for first, second, margin in _ORDERED]
    return torch.cat([*shortfalls, 2 * differences(*_ALIKE).abs()]).sum() / len(scores)


def fit_network(
    inputs: Inputs, lessons: pd.DataFrame, codes: int, design: Design, seed: int
) -> dict[str, np.ndarray]:
    """`lessons` has a row for each context: `lemma`, `label`, `clues`, `role`, and whether it is `used`."""
    used = lessons[lessons["used"]]
    labels, roles = torch.tensor(lessons["label"].to_numpy("f")), lessons["role"].to_numpy(str)
    is_contrast = roles != ""
    groups = [rows.to_numpy() for rows in used.groupby(["lemma", used["role"] != ""]).groups.values()]
    contrast_groups = [rows for rows in groups if is_contrast[rows[0]]]
    groups += contrast_groups * (design.contrast_repeats - 1)
    epochs = max(design.epochs, ceil(_FEWEST_STEPS * _BATCH / len(used)))
    batches = list(_batches(groups, epochs, seed))
    importance = torch.tensor(np.where(is_contrast, design.contrast_weight, 1), dtype=torch.float32)
    is_clue = torch.from_numpy(_clue_labels(inputs, lessons["clues"]))
    clue_weight = design.clue_weight if used["clues"].any() else 0

    random = torch.Generator().manual_seed(seed)
    learned = _start(inputs, codes, design.width, used["label"].mean(), random)
    rows = used.index.to_numpy()
    samples = {
        "tokens": inputs.tokens[_thinned(token_rows(inputs.sizes, _thinned(rows, 500)), 8000)],
        "whole": inputs.whole[_thinned(rows, 8000)],
    }
    scalings = {
        name: _Scaling(samples[name], vectors, scale, design.dropout)
        for name, vectors, scale in zip(samples, inputs.vectors, design.vector_scale, strict=True)
    }

    def weights(dropping: torch.Generator | None) -> dict[str, Tensor]:
        found = dict(learned)
        for name, scaling in scalings.items():
            bias = f"{name}_bias"
            found[name], found[bias] = scaling.applied(learned[name], learned[bias], dropping)
        return found

    optimiser = torch.optim.AdamW(learned.values(), design.rate, weight_decay=design.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, design.rate, len(batches), pct_start=0.1)
    for words_rows in batches:
        rows = np.concatenate(words_rows)
        batch = {name: torch.from_numpy(values) for name, values in inputs.batch(rows).items()}
        scores, clues = forward(weights(random), batch | {"tokens": batch["tokens"].float()}, torch)
        word = np.arange(len(words_rows)).repeat(list(map(len, words_rows)))
        same_word = word[:, None] == word
        errors = scores - labels[rows]
        within = errors - torch.tensor(same_word / same_word.sum(1), dtype=torch.float32) @ errors
        clue_errors = binary_cross_entropy_with_logits(
            clues, is_clue[token_rows(inputs.sizes, rows)], reduction="sum"
        )
        loss = (
            (importance[rows] * (errors.square() + design.within_weight * within.square())).mean()
            + clue_weight * clue_errors / len(rows)
            + design.pair_weight * _pair_loss(scores, roles[rows], same_word)
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights(None).items()}
