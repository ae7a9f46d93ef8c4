"""Drop Thebe's scripts. The book has no live cells, and Jupyter Book 1 adds them twice, which is an error."""

from typing import Any


def _drop_scripts(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    scripts = context["script_files"]
    scripts[:] = [js for js in scripts if "thebe" not in f"{js.filename} {js.attributes}".lower()]


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", _drop_scripts, priority=900)
    return {"parallel_read_safe": True}
