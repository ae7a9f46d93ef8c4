"""Fold each section that has the line `<!-- fold -->`, which Jupyter and GitHub do not show."""

from docutils import nodes
from sphinx.application import Sphinx


def _html(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="html")


def _fold(app: Sphinx, tree: nodes.document, page: str) -> None:
    marks = [raw for raw in tree.findall(nodes.raw) if raw.astext().strip() == "<!-- fold -->"]
    for mark in marks:
        section = mark.parent
        title, *body = section.children
        opening = [_html('<details class="fold"><summary>'), title, _html("</summary>")]
        section[:] = [*opening, *body, _html("</details>")]


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _fold)  # the tables of contents have taken their titles by now
