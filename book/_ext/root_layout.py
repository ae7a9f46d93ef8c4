"""Let `jupyter-book build book` read the root `_toc.yml` and `notebooks/`, without symlinks."""

from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def _use_root_toc(app: Any, config: Any) -> None:
    config.external_toc_path = str(ROOT / "_toc.yml")


def setup(app: Any) -> dict[str, bool]:
    app.srcdir = app.confdir = type(app.srcdir)(ROOT)
    # Early, so that it comes before the table of contents is parsed.
    app.connect("config-inited", _use_root_toc, priority=100)
    return {"parallel_read_safe": True}
