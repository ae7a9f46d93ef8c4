"""Load an encoder once per process, on the chosen device."""

from collections.abc import Sequence
from functools import lru_cache

import torch

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.scoring.bert import Bert
from ctxinfo_lib.scoring.features import Features
from ctxinfo_lib.scoring.pieces import Encoder
from ctxinfo_lib.scoring.setup import Setup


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
