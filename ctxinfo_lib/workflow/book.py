"""Make a run folder a book that `jupyter-book` can build, and tell which rows each chapter shows."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pandas as pd

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import layout, notebooks
from ctxinfo_lib.workflow.files import file_sha256, keep_edited, make_folder, replacing, write_text
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.tables import Groups, as_frame


@dataclass(frozen=True)
class Chapter:
    """A finished notebook's run, and the folder that has its rows."""

    folder: Path
    record: Record

    def rows(self, table: str) -> Groups:
        return self.record.rows(self.folder, table)

    def frame(self, table: str) -> pd.DataFrame:
        rows = self.rows(table)
        return as_frame(rows) if rows else pd.DataFrame()


def chapters(root: Path) -> dict[str, Chapter]:
    """The notebooks of a book whose outputs come from one finished run, and whose rows are still there."""
    found = {}
    for name in layout.notebook_names(root):
        run = notebooks.run_of(notebooks.read(layout.notebook_path(root, name)))
        if not run:
            continue
        # An output that was saved over its notebook has its rows in a run folder.
        for folder in (root, Path(run.get("folder", root))):
            record = Record.read(folder, name)
            if record and record.signature == run["signature"]:
                found[name] = Chapter(folder, record)
                break
    return found


def unfinished(name: str, notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The page for a chapter that was not run. The published one would pass for this run's."""
    title = notebook.cells[0].source.splitlines()[0] if notebook.cells else f"# {name}"
    text = (
        f"{title}\n\nThis run did not finish this chapter, or its rows have been replaced since. "
        f"`ctxinfo run {name}` runs it."
    )
    return notebooks.strip(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]))


def furnish(folder: Path) -> None:
    """Copy the book's prose and settings into a run folder, with a page for each chapter that it lacks."""
    sources = layout.sources()
    listed = make_folder(folder / layout.RECORDS) / ".copies"  # the checksums of what runs have copied
    copied = set(listed.read_text(encoding="utf-8").split()) if listed.exists() else set()
    for path in [sources / "_config.yml", sources / "_toc.yml", *(sources / "book").rglob("*")]:
        place = path.relative_to(sources)
        if path.is_file() and {"results", "_build", "__pycache__"}.isdisjoint(place.parts):
            copied.add(file_sha256(path))
            if (folder / place).exists() and file_sha256(folder / place) not in copied:
                keep_edited(folder / place)
            with replacing(folder / place) as scratch:
                shutil.copyfile(path, scratch)
    write_text(listed, "\n".join(sorted(copied)))
    for name in layout.notebook_names():
        if not (path := layout.notebook_path(folder, name)).exists():
            source = notebooks.read(layout.notebook_path(sources, name))
            notebooks.write_for_a_run(path, unfinished(name, source))


def build(folder: Path) -> Path:
    """Run `jupyter-book build book` in a run folder, and return the first page."""
    jupyter_book = f"{notebooks.QUICK_START}; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", jupyter_book, "build", "book", "-W", "-q"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise UserError(f"The book in {folder} did not build:\n{result.stderr[-3000:]}")
    return folder / "_build/html/index.html"
