"""Score contexts, and train or test scorers, curricula and learners. The book's reference has the list."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ctxinfo_lib.errors import UserError

if TYPE_CHECKING:
    from ctxinfo_lib.data.rated import load_rated
    from ctxinfo_lib.learning.learners import Learner
    from ctxinfo_lib.learning.own_corpus import build_curriculum, learn_vectors
    from ctxinfo_lib.process.course import examine
    from ctxinfo_lib.scorers.benchmark import evaluate
    from ctxinfo_lib.scorers.interface import Scorer
    from ctxinfo_lib.scorers.naming import load_scorer
    from ctxinfo_lib.scorers.training import train_scorer
    from ctxinfo_lib.text.masking import mask

__version__ = "0.3.0"
__all__ = [
    "Learner",
    "Scorer",
    "UserError",
    "__version__",
    "build_curriculum",
    "evaluate",
    "examine",
    "learn_vectors",
    "load_rated",
    "load_scorer",
    "mask",
    "train_scorer",
]
# Each is imported on first use, so that `ctxinfo --help` loads no heavy library.
_HOMES = {
    "Learner": "learning.learners",
    "Scorer": "scorers.interface",
    "build_curriculum": "learning.own_corpus",
    "evaluate": "scorers.benchmark",
    "examine": "process.course",
    "learn_vectors": "learning.own_corpus",
    "load_rated": "data.rated",
    "load_scorer": "scorers.naming",
    "mask": "text.masking",
    "train_scorer": "scorers.training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
