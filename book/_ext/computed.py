"""Fill the pages from the rows that the chapters were run on, and show nothing that those do not support."""

import os
import re
from pathlib import Path
from typing import Any

import matplotlib
import nbformat

from ctxinfo_lib.report import headline, pages
from ctxinfo_lib.report.game import game
from ctxinfo_lib.report.prose import DEMO_NOTICE
from ctxinfo_lib.workflow import book, layout

ROOT = Path(__file__).resolve().parents[2]
KEPT_NOTICE = """

:::{warning}
Some of this chapter's rows were made by other code than it shows, and were kept.
:::"""


def _where_to_get(address: str) -> str:
    if not address:
        return (
            "This copy of the book gives no public address for ctxinfo, so ask whoever gave it to you for "
            "the repository or a wheel."
        )
    return f"Get the repository from <{address}>, as with `git clone {address}`."


def setup(app: Any) -> None:
    matplotlib.use("agg")
    chapters = book.chapters(ROOT)
    first_page = headline.draw_all(chapters, ROOT / "_build/findings") | {"game": game(chapters)}

    def configure(app: Any, config: Any) -> None:
        parts = pages.claim_parts(pages.claims_of(chapters))
        config.myst_substitutions = parts | {"parameters": pages.parameter_table(layout.sources())}
        where = _where_to_get(config.html_theme_options["repository_url"])
        config.myst_substitutions |= first_page | {"where_to_get": where, "costs": pages.cost_table(chapters)}
        notices = []
        if any(chapter.record.size == "demo" for chapter in chapters.values()):
            notices.append(DEMO_NOTICE)
        if kept := [name[:2] for name, chapter in chapters.items() if chapter.record.kept]:
            notices.append(f"Rows that other code made were kept in chapter {', '.join(kept)}.")
        config.html_theme_options["announcement"] = " ".join(notices)

    def prose_page(text: str) -> str:
        for paragraph, notice in pages.unsupported(text, chapters).items():
            text = text.replace(paragraph, notice)
        return text

    def chapter_page(name: str, text: str) -> str:
        notebook = nbformat.reads(text, as_version=4)
        if name not in chapters:
            return nbformat.writes(book.unfinished(name, notebook))
        if chapters[name].record.kept:
            notebook.cells[0].source += KEPT_NOTICE
        # A chapter opens with its answer, which the notebook can only compute last.
        title, *others = notebook.cells
        others.sort(key=lambda cell: "opening" not in cell.metadata.get("tags", []))
        notebook.cells = [title, *others]
        results = Path(os.path.relpath(chapters[name].folder / layout.RESULTS, ROOT / "notebooks"))
        link = rf"\]\(\.\./{layout.RESULTS.as_posix()}/(\w+\.csv)\)"
        return re.sub(link, rf"](<{results.as_posix()}/\1>)", nbformat.writes(notebook))

    def fill(app: Any, docname: str, source: list[str]) -> None:
        folder, _, name = docname.partition("/")
        text = chapter_page(name, source[0]) if folder == "notebooks" else prose_page(source[0])
        for absent in set(layout.notebook_names(ROOT)) - chapters.keys():
            text = re.sub(rf"({absent}\.ipynb)#[\w-]+", r"\1", text)  # its page has no sections
        source[0] = text

    def fill_downloads(app: Any, error: Exception | None) -> None:
        """Sphinx offers each page's source as it is on disk."""
        for page in Path(app.outdir).glob("_sources/book/*.md"):
            text = prose_page((ROOT / "book" / page.name).read_text(encoding="utf-8"))
            filled = re.sub(r"\{\{ (\w+) \}\}", lambda name: app.config.myst_substitutions[name[1]], text)
            page.write_text(filled, encoding="utf-8")

    app.connect("config-inited", configure, priority=100)
    app.connect("source-read", fill)
    # Sphinx cannot know that a page depends on the rows.
    app.connect("env-get-outdated", lambda app, env, *_: list(env.found_docs))
    app.connect("build-finished", fill_downloads)
