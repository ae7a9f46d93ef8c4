"""The one way to name a scorer: a shipped one, the path of a saved one, or the user's function."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from safetensors import SafetensorError

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.own_code import Named, function_name, load_function, source_of
from ctxinfo_lib.scorers import saved
from ctxinfo_lib.scorers.interface import Outputs, Scorer
from ctxinfo_lib.scorers.learned import KINDS
from ctxinfo_lib.workflow.files import digest, file_sha256

SHIPPED_NAMES = ("best-large", "best", "fast", "best-1", "fast-1")
FORMS = f"{', '.join(SHIPPED_NAMES)}, the path of a saved scorer, FILE.py:NAME or package.module:NAME"


def _opened(path: Path, device: str) -> Scorer:
    """The controls and the paper's model are imported only when they are needed, since they load torch."""
    file = saved.Saved.read(path)
    if file.format == 1:
        from ctxinfo_lib.scorers.controls import ControlScorer

        return ControlScorer.opened(file, device)
    if file.kind in KINDS:
        return KINDS[file.kind](file, device)
    from ctxinfo_lib.scorers.paper import PaperScorer

    return PaperScorer(file, device)


class FunctionScorer(Scorer):
    """`function(masked contexts, words)` returns a number for each, on any scale."""

    kind = "function"
    levels = None
    chunk = 2048

    def __init__(self, name: Named) -> None:
        self._label, self._function = name, load_function(name, "scorer")

    def predict(self, texts: Sequence[str], words: Sequence[str]) -> Outputs:
        try:
            returned = self._function(list(texts), list(words))
            scores = np.array(list(returned) if np.iterable(returned) else returned)
        except (Exception, SystemExit) as error:
            raise UserError(f"The scorer {self._label} raised {error!r}") from error
        if scores.shape != (len(texts),):
            given = f"{len(scores)} values" if scores.ndim == 1 else f"a value of shape {scores.shape}"
            raise UserError(f"The scorer {self._label} returned {given} for {len(texts)} contexts.")
        if scores.dtype.kind not in "biuf":
            raise UserError(f"The scorer {self._label} returned something other than numbers.")
        if not (finite := np.isfinite(scores)).all():
            row = int(finite.argmin())
            value = "NaN" if np.isnan(scores[row]) else scores[row]
            raise UserError(f"The scorer {self._label} returned {value} for {texts[row][:200]!r}.")
        return {"score": scores}


@dataclass(frozen=True)
class ScorerName:
    """Identifies a scorer, and loads nothing until it is asked to."""

    label: str  # for tables and figures, so without the folders of this machine
    file: Path = Path()  # of a shipped or a saved one
    checksum: str = ""
    function: Named | None = None

    @classmethod
    def of(cls, name: str | Path) -> "ScorerName":
        name = source_of(name)
        if name in SHIPPED_NAMES:
            label, file = str(name), saved.SHIPPED / f"{name}.safetensors"
        elif (file := Path(name).expanduser().absolute()).is_file() and file.suffix != ".py":
            label = f"./{file.name}" if file.name in SHIPPED_NAMES else file.name
        elif function := function_name(str(name), "scorer"):
            return cls(str(function), function=function)
        else:
            raise UserError(f"Unknown scorer {str(name)!r}. Use {FORMS}.")
        return cls(label, file, file_sha256(file)[:16])

    @property
    def settings(self) -> dict[str, Any]:
        """All that determines a saved scorer's scores. A function may read anything, so it has none."""
        assert not self.function, "key a function's rows by `function_settings`"
        kind = self.label.removesuffix("-1") if self.label in SHIPPED_NAMES else "saved"
        return {"model": kind, "weights": self.checksum}

    def load(self, device: str = "cpu") -> Scorer:
        if self.function:
            return FunctionScorer(self.function)
        if file_sha256(self.file)[:16] != self.checksum:
            raise UserError(f"The scorer {self.label} was changed while it was in use. Run again.")
        try:
            return _opened(self.file, device)
        except (SafetensorError, KeyError, TypeError, ValueError, OSError) as error:
            raise UserError(f"{self.file} is not a saved scorer, or is damaged ({error!r}).") from None


def function_settings(scores: ArrayLike) -> dict[str, Any]:
    """A user's function is keyed by what it returns."""
    return {"model": "function", "returned": digest(np.asarray(scores, float).tolist())}


def load_scorer(name: str | Path = "best", device: str = "cpu") -> Scorer:
    """A scorer, by its name. Call its `score(contexts, words)`.

    `name` is `best`, `best-large`, `fast`, `best-1`, `fast-1`, the path of a saved scorer, or a function of
    (masked contexts, words) as `FILE.py:NAME` or `package.module:NAME`. `device` is `cpu`, `auto`, `mps`,
    `cuda` or `cuda:N`; `fast` and a function do not use it.
    """
    return ScorerName.of(name).load(device)
