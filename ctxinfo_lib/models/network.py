"""Train a neural model on cached features, tune its schedule, and score contexts with it."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save_file
from sklearn.preprocessing import MinMaxScaler
from torch import Tensor

from ctxinfo_lib.data.rated import RatedSet, lexical_features
from ctxinfo_lib.encoders.devices import device_of
from ctxinfo_lib.encoders.pieces import TARGET, Batch, word_weights
from ctxinfo_lib.evaluation.metrics import rmse, split
from ctxinfo_lib.models.attention import InformativenessModel, Pooling
from ctxinfo_lib.models.features import Features, load_encoder
from ctxinfo_lib.models.setup import BATCH_SIZE, TUNING_RATES, Setup, padded_length
from ctxinfo_lib.text.words import words
from ctxinfo_lib.workflow.cache import cached_folder

POOLING: dict[str, Pooling] = {
    "": "target",
    "scaled": "scaled",
    "scaled_lex": "scaled",
    "uniform": "uniform",
    "att": "attention",
    "att_lex": "attention",
}
_SCORING_BATCH = 64
_TUNING_FOLDS = 8


def batch_loss(errors: Tensor, loss: str) -> Tensor:
    if loss == "mae":
        return errors.abs().mean()
    squared = errors.square().mean()
    return squared if loss == "mse" else (squared + 1e-12).sqrt()


class Network:
    """A model such as `bert_att`, with its encoder. It is untrained until `fit` is called."""

    def __init__(self, name: str, rated: RatedSet, setup: Setup) -> None:
        self.family, _, variant = name.partition("_")
        self.rated, self.setup, self.device = rated, setup, device_of(setup.device)
        self.rate, self.epochs = setup.schedule(name, rated)
        self.scaler = MinMaxScaler() if variant.endswith("lex") else None
        n_lexical = lexical_features(rated.load(), np.arange(1)).shape[1] if self.scaler else 0
        self.encoder = load_encoder(self.family, setup)
        torch.manual_seed(setup.seed)
        self.model = InformativenessModel(
            self.encoder.new_top(),
            self.encoder.width,
            POOLING[variant],
            padded_length(name, rated),
            n_lexical,
        ).to(self.device)

    def _batches(
        self, table: pd.DataFrame, rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Batch, Tensor | None]]:
        features = Features(list(table["text"]), self.family, self.setup)
        for chosen, batch in features.batches(rows, BATCH_SIZE, self.device):
            lexical = None
            if self.scaler:
                lexical = self._tensor(self.scaler.transform(lexical_features(table, chosen)))
            yield chosen, batch, lexical

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)

    def train(self, rows: np.ndarray) -> Iterator[int]:
        """Pauses after each epoch. The rate is constant, so stopping there equals asking for fewer."""
        table = self.rated.load()
        if self.scaler:
            self.scaler.fit(lexical_features(table, rows))
        random, labels = np.random.default_rng(self.setup.seed), table["label"].to_numpy()
        optimiser = torch.optim.Adam(self.model.parameters(), self.rate, eps=1e-7, fused=True)
        for epoch in range(1, self.epochs + 1):
            for chosen, batch, lexical in self._batches(table, rows[random.permutation(len(rows))]):
                scores, _ = self.model(batch, lexical)
                optimiser.zero_grad()
                batch_loss(scores - self._tensor(labels[chosen]), self.setup.loss).backward()
                optimiser.step()
            yield epoch

    def fit(self, rows: np.ndarray) -> "Network":
        list(self.train(rows))
        return self

    def errors_by_epoch(self, train: np.ndarray, held_out: np.ndarray) -> Iterator[float]:
        """Train, and give the RMSE on the held-out rows after each epoch."""
        table = self.rated.load()
        for _ in self.train(train):
            yield rmse(table["label"].iloc[held_out], self(table, held_out))

    @torch.no_grad()
    def __call__(self, table: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
        """Scores for rows of a table, whose features are cached."""
        batches = self._batches(table, rows)
        return np.concatenate([self.model(batch, lexical)[0].cpu().numpy() for _, batch, lexical in batches])

    @torch.no_grad()
    def score(self, texts: Sequence[str]) -> np.ndarray:
        """Scores for masked texts that are read once, so that nothing is cached."""
        encoded = self.encoder.frozen(texts, self.setup.max_pieces)
        found = []
        for start in range(0, len(texts), _SCORING_BATCH):
            scores, _ = self.model(Batch.of(encoded[start : start + _SCORING_BATCH], self.device))
            found.append(scores.cpu().numpy())
        return np.concatenate(found)

    @torch.no_grad()
    def target_vectors(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width): the last block's vector at each blank."""
        features = Features(texts, self.family, self.setup)
        found = []
        for _, batch in features.batches(np.arange(len(texts)), _SCORING_BATCH, self.device):
            at_target = batch.roles == TARGET
            found.append(self.model.top(batch, at_target)[at_target].cpu().numpy())
        return np.concatenate(found)

    @torch.no_grad()
    def attention(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each masked text, a weight for each of `words(text)`."""
        features = Features(texts, self.family, self.setup)
        found = []
        for rows, batch in features.batches(np.arange(len(texts)), _SCORING_BATCH, self.device):
            weights, roles = self.model(batch)[1].cpu().numpy(), batch.roles.cpu().numpy()
            for row, own_weights, own_roles in zip(rows, weights, roles, strict=True):
                found.append(word_weights(own_weights, own_roles, len(words(texts[row]))))
        return found


def trained_network(name: str, rated: RatedSet, setup: Setup) -> Network:
    """A network without lexical features, fitted to a whole set once and then read from the cache."""

    def train(folder: Path) -> None:
        fitted = Network(name, rated, setup).fit(np.arange(len(rated.load())))
        save_file(fitted.model.state_dict(), folder / "weights.safetensors")

    folder = cached_folder("networks", [name, setup.settings(name, rated)], train)
    network = Network(name, rated, setup)
    network.model.load_state_dict(load_file(folder / "weights.safetensors"))
    return network


def tuned_bert(rated: RatedSet, setup: Setup, rows: np.ndarray) -> Network:
    """Plain BERT at the rate and epoch that do best on an eighth of these rows' words, held out for that."""
    table = rated.load().iloc[rows]
    folds = min(_TUNING_FOLDS, max(table["lemma"].nunique(), 2))
    train, held_out = split(table, folds, 0)
    lowest, weights = np.inf, {}
    for rate in TUNING_RATES:
        network = Network("bert", rated, setup.trying(rate))
        for error in network.errors_by_epoch(rows[train], rows[held_out]):
            if error < lowest:
                lowest, weights = error, deepcopy(network.model.state_dict())
    network.model.load_state_dict(weights)
    return network
