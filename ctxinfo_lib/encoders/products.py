"""Faster linear layers on recent AMD processors, where torch's default, MKL, leaves AVX-512 unused."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.nn.functional import linear, pad
from torch.overrides import TorchFunctionMode

_ROW_STEP = 32  # oneDNN keeps compiled code for each shape that it meets, which would take gigabytes


class OneDnnProducts(TorchFunctionMode):
    """Gives linear layers to oneDNN, still in single precision. Results differ only by rounding."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is linear and args[0].is_cpu:
            rows = args[0].flatten(0, -2)
            padded = pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
            found = linear(padded.to_mkldnn(), *args[1:], **(kwargs or {})).to_dense()
            return found[: len(rows)].unflatten(0, args[0].shape[:-1])
        return func(*args, **(kwargs or {}))


def fast_products() -> AbstractContextManager[Any]:
    # Older releases of torch cannot tell.
    processor = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    helps = "AMD" in processor.get("cpu_name", "") and processor.get("avx512_f", False)
    return OneDnnProducts() if helps and torch.backends.mkldnn.is_available() else nullcontext()
