"""The figures and numbers of the first page's findings.

A finding is a function in `FINDINGS`. It draws from a chapter's tables, and returns the numbers that the page
quotes as `{{ name }}`. The page shows its figure as `/_build/findings/FUNCTION.png`.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from ctxinfo_lib.evaluation.intervals import t_interval
from ctxinfo_lib.evaluation.replicates import estimate
from ctxinfo_lib.report.figures import panels
from ctxinfo_lib.report.prose import number
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.files import digest, make_folder

Estimate = tuple[float, float, float]  # and the ends of its interval
Numbers = dict[str, str]
Finding = Callable[..., Numbers]


def _dots(
    ax: Axes, names: Mapping[str, str], found: Mapping[str, Estimate], chief: str, digits: int
) -> Numbers:
    """A line for each of `names` that was found, with its value. The chief one is in colour."""
    shown = {key: number(found[key][0], digits) for key in names if key in found}
    for place, (key, text) in enumerate(shown.items()):
        mean, low, high = found[key]
        colour = "C0" if key == chief else "0.4"
        ax.plot([low, high], [place, place], color=colour)
        ax.plot(mean, place, "o", color=colour, markersize=7)
        ax.annotate(text, (mean, place), (0, 6), textcoords="offset points", ha="center")
    if shown:
        ax.set_yticks(range(len(shown)), [names[key] for key in shown])
        ax.set_ylim(len(shown) - 0.6, -0.8)
        ax.margins(x=0.1)
        ax.locator_params(axis="x", nbins=4)
        ax.grid(False, axis="y")
    return shown


def constant(ax: Axes, prediction: pd.DataFrame) -> Numbers:
    names = {
        "bert": "plain BERT",
        "bert_att": "with attention",
        "bert_tuned": "with tuned training",
        "bert_scaled": "over a constant\n(the released code)",
        "length_chars": "counting characters",
    }
    folds = prediction[prediction["dataset"] == "single"].groupby("model")["rmse"]
    errors = {str(model): t_interval(rmse) for model, rmse in folds if model in names}
    ax.set_xlabel("error (lower is better)")
    return {f"error_{model}": text for model, text in _dots(ax, names, errors, "bert_scaled", 3).items()}


def real_text(ax: Axes, benchmark: pd.DataFrame) -> Numbers:
    names = {
        "length_chars": "counting characters",
        "best-1": "trained on the\npaper's sentences",
        "best": "trained on real text\n(our scorer)",
    }
    rows = benchmark[benchmark["test"] == "passages"].itertuples()
    found = {row.model: (row.value, row.value_low, row.value_high) for row in rows}
    ax.set_xlabel("agreement with people")
    shown = _dots(ax, names, found, "best", 2)
    return {f"people_{model.replace('-', '_')}": text for model, text in shown.items()}


def people_learn(ax: Axes, learning: pd.DataFrame) -> Numbers:
    names = {
        "length_chars": "counting characters",
        "best": "our scorer",
        "guesses": "how often other people\nguess the word",
    }
    found = {row.model: (row.spearman, row.spearman_low, row.spearman_high) for row in learning.itertuples()}
    ax.set_xlabel("agreement with learning")
    return {f"learning_{model}": text for model, text in _dots(ax, names, found, "best", 2).items()}


def few_sentences(ax: Axes, crossed: pd.DataFrame) -> Numbers:
    names = {"low": "lowest scores", "random": "at random", "high": "highest scores"}
    rows = crossed.query("task == 'simlex' and scorer == 'bert_scaled' and span == 'whole' and k == 4")
    ranks = {str(name): estimate(own, "median_rank") for name, own in rows.groupby("curriculum")}
    ax.set_xlabel("rank (lower is better)")
    return {f"rank_{name}": text for name, text in _dots(ax, names, ranks, "low", 0).items()}


# Each one's chapter, and the tables that it takes.
FINDINGS: dict[Finding, tuple[str, ...]] = {
    constant: ("02_prediction", "prediction"),
    real_text: ("07_better_scorer", "scorer_benchmark"),
    people_learn: ("07_better_scorer", "scorer_learning"),
    few_sentences: ("05_nonce2vec", "nonce_crossed"),
}
IN_THE_README = constant


def draw(chapters: Mapping[str, Chapter], path: Path, finding: Finding = IN_THE_README) -> Numbers:
    """The image holds a digest of what it plots, so that a stale one can be told."""
    notebook, *names = FINDINGS[finding]
    tables = [chapters[notebook].frame(name) for name in names] if notebook in chapters else []
    (ax,) = panels(1, height=2.7)
    numbers = finding(ax, *tables) if tables and not any(table.empty for table in tables) else {}
    if not ax.has_data():
        ax.text(0.5, 0.5, "This run did not compute this figure.", ha="center")
        ax.set_axis_off()
        plt.gcf().set_figheight(0.6)
    plotted = digest([pd.DataFrame(line.get_xydata()).round(4).to_csv() for line in ax.lines])
    plt.savefig(make_folder(path.parent) / path.name, metadata={"Software": None, "Comment": plotted})
    plt.close()
    return numbers


def draw_all(chapters: Mapping[str, Chapter], folder: Path) -> Numbers:
    numbers: Numbers = {}
    for finding in FINDINGS:
        numbers |= draw(chapters, folder / f"{finding.__name__}.png", finding)
    return numbers
