"""The parts behind the ctxinfo notebooks. The book's reference page lists what is public."""

from ctxinfo_lib.errors import UserError

__version__ = "0.1.0"
__all__ = ["UserError", "__version__"]
