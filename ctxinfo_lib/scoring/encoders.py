"""Load an encoder once per process, on the chosen device."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.scoring.bert import Bert
from ctxinfo_lib.scoring.features import VERSION, Features
from ctxinfo_lib.scoring.pieces import Encoder
from ctxinfo_lib.scoring.setup import Setup
from ctxinfo_lib.text.words import words
from ctxinfo_lib.workflow.cache import cached_folder


def device_of(setup: Setup) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if setup.device == "auto":
        return torch.device(next(name for name, present in available.items() if present))
    device = torch.device(setup.device)
    if not available[device.type] or (
        device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count()
    ):
        raise UserError(f"device: this machine has no {setup.device}. Use auto or cpu.")
    return device


@lru_cache(maxsize=2)
def load_bert(name: str, device: torch.device) -> Bert:
    return Bert(name, device)


def load_encoder(family: str, setup: Setup) -> Encoder:
    if family == "bert":
        return load_bert(setup.encoder, device_of(setup))
    from ctxinfo_lib.scoring.elmo import load_elmo

    return load_elmo(setup.elmo_folder, device_of(setup))


def features_of(texts: Sequence[str], family: str, setup: Setup) -> Features:
    """The cached frozen output for these masked texts. The encoder loads only if some is missing."""
    return Features(
        list(texts),
        setup.identity(family),
        lambda shard: load_encoder(family, setup).frozen(shard, setup.max_pieces),
    )


def self_attention(texts: Sequence[str], setup: Setup) -> list[np.ndarray]:
    """For each masked text, (layers, words): the untuned encoder's attention from the target. Cached."""

    def write(folder: Path) -> None:
        found = load_bert(setup.encoder, device_of(setup)).self_attention(texts, setup.max_pieces)
        np.save(folder / "weights.npy", np.concatenate(found, axis=1))

    folder = cached_folder("self_attention", [VERSION, setup.identity("bert"), list(texts)], write)
    ends = np.cumsum([len(words(text)) for text in texts])
    return np.split(np.load(folder / "weights.npy"), ends[:-1], axis=1)
