"""The table of `evaluate`, for a terminal, a page of its own, and the book."""

import html
import shutil
import textwrap

import pandas as pd

from ctxinfo_lib.report.prose import interval
from ctxinfo_lib.scorers.benchmark import TESTS

KEY = (
    "Higher is better, and brackets hold 95% intervals over words. A scorer that lacks a column's output is "
    "judged by its score. best_no_word is best with the word withheld. mlm_entropy is how sure RoBERTa is of "
    "the blank, mpnet is how alike MPNet finds the word and its context, and length_chars counts characters."
)
_GAPS = "A dash was not run. To run it, give that scorer's name to ctxinfo evaluate."
_DIFFERENCE = "... minus best"
_STYLE = "body{font-family:sans-serif} td,th{padding:.2em .6em;text-align:left;white-space:pre}"


def wide(results: pd.DataFrame, differences: bool = True) -> pd.DataFrame:
    """A column for each test. Under three lines that describe it, a line or two for each scorer."""
    tests = {name: TESTS[name] for name in results["test"]}
    lines = [
        ("labels by", {name: test.labelled_by for name, test in tests.items()}),
        ("output", {name: test.output for name, test in tests.items()}),
        ("measure", {name: test.measure for name, test in tests.items()}),
    ]
    for model, rows in results.set_index("test").groupby("model", sort=False):
        shown = {"value": model}
        if differences and model != "best":
            shown["difference"] = _DIFFERENCE
        for column, title in shown.items():
            figures = rows[[column, f"{column}_low", f"{column}_high"]]
            lines.append(
                (
                    title,
                    {name: interval(value, low, high, 2) for name, value, low, high in figures.itertuples()},
                )
            )
    titles, cells = zip(*lines, strict=True)
    return pd.DataFrame(cells, pd.Index(titles)).fillna("–")


def notes(results: pd.DataFrame) -> list[str]:
    has_gaps = results.groupby("model").size().min() < results["test"].nunique()
    key = f"{KEY} {_GAPS}" if has_gaps else KEY
    return [key, *(f"{name}: {TESTS[name].about}" for name in results["test"].unique())]


def as_text(results: pd.DataFrame) -> str:
    """In ASCII. Columns that the terminal has no room for continue below."""
    width = shutil.get_terminal_size().columns
    table = wide(results).replace({"[−–]": "-", "\N{NO-BREAK SPACE}": " "}, regex=True)
    wrapped = [textwrap.fill(note, width, subsequent_indent="  ") for note in notes(results)]
    return "\n".join([table.to_string(line_width=width), "", *wrapped])


def as_page(results: pd.DataFrame) -> str:
    head = (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Scorers</title><style>{_STYLE}</style>'
    )
    paragraphs = [f"<p>{html.escape(note)}</p>" for note in notes(results)]
    return "\n".join([head, wide(results).to_html(border=0), *paragraphs])
