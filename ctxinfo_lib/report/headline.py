"""The figures and numbers of the first page's findings.

A finding is a function in `FINDINGS`. It draws from a chapter's table, and returns the numbers that the page
quotes as `{{ name }}`. The page shows its figure as `/_build/findings/FUNCTION.png`.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from ctxinfo_lib.evaluation.intervals import t_interval
from ctxinfo_lib.evaluation.learning_curves import efficiency
from ctxinfo_lib.evaluation.replicates import curves, gaps, groups, pooled
from ctxinfo_lib.report.figures import k_axis, panels
from ctxinfo_lib.report.prose import number
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.files import digest, make_folder

Estimate = tuple[float, float, float]  # and the ends of its interval
Numbers = dict[str, str]
Finding = Callable[[Axes, pd.DataFrame], Numbers]


def _dots(
    ax: Axes,
    names: Mapping[str, str],
    found: Mapping[str, Estimate],
    *,
    chief: str,
    prefix: str,
    digits: int = 2,
) -> Numbers:
    """A line for each of `names` that was found, with its value. The chief one is in colour.

    The page quotes each value as `prefix_name`.
    """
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
    return {f"{prefix}_{key.replace('-', '_')}": text for key, text in shown.items()}


def constant(ax: Axes, prediction: pd.DataFrame) -> Numbers:
    names = {
        "bert": "no added step",
        "bert_scaled": "a step that divides\n(published program)",
        "bert_att": "a step that\nweighs the words",
        "bert_tuned": "no added step, but\nbetter training",
        "length_chars": "length alone",
    }
    folds = prediction[prediction["dataset"] == "single"].groupby("model")["rmse"]
    errors = {str(model): t_interval(rmse) for model, rmse in folds if model in names}
    ax.set_xlabel("error (lower is better)")
    return _dots(ax, names, errors, chief="bert_scaled", prefix="error", digits=3)


def real_text(ax: Axes, benchmark: pd.DataFrame) -> Numbers:
    names = {
        "length_chars": "length alone",
        "best-1": "trained on the\npaper's sentences",
        "best": "trained on real text\n(our scorer)",
    }
    rows = benchmark[benchmark["test"] == "passages"].itertuples()
    found = {row.model: (row.value, row.value_low, row.value_high) for row in rows}
    ax.set_xlabel("agreement with people")
    return _dots(ax, names, found, chief="best", prefix="people")


def people_learn(ax: Axes, learning: pd.DataFrame) -> Numbers:
    names = {
        "length_chars": "length alone",
        "best": "our scorer",
        "guesses": "how often other people\nguess the word",
    }
    found = {row.model: (row.spearman, row.spearman_low, row.spearman_high) for row in learning.itertuples()}
    ax.set_xlabel("agreement with learning")
    return _dots(ax, names, found, chief="best", prefix="learning")


def word_by_word(ax: Axes, curricula: pd.DataFrame) -> Numbers:
    """Over the conditions in which all the curricula ran, so that the lines can be compared."""
    names = {"low": "lowest scores", "high": "highest scores", "non_low": "any of the\nbetter half"}
    rows = curricula.query("subset == 'all'")
    scorers = list(rows["scorer"].dropna())
    chief = ["bert_scaled"] if "bert_scaled" in scorers else scorers[:1]
    rows = rows[rows["scorer"].isna() | rows["scorer"].isin(chief)]
    drawn = names.keys() & set(rows["curriculum"])
    rows = rows.groupby(["learner", "task", "k"]).filter(lambda cell: drawn <= set(cell["curriculum"]))
    gains = {name: pooled(each) for name in names if (each := gaps(rows, "gold_cosine", name, "random"))}
    if not gains:
        return {}
    ax.axvline(0, color="0.4", linewidth=1, linestyle="--", zorder=1)
    ax.set_xlabel("gain over random sentences")
    at_random = rows.loc[rows["curriculum"] == "random", "gold_cosine"].mean()
    numbers = _dots(ax, names, gains, chief="non_low", prefix="gain", digits=3)
    return numbers | {"match_random": number(at_random, 2)}


def better_choice(ax: Axes, curricula: pd.DataFrame) -> Numbers:
    rows = curricula.query("task in ['men', 'mturk'] and learner == 'word2vec' and subset == 'all'")
    at_random, chosen = (rows[rows["curriculum"] == name] for name in ("random", "representative"))
    if at_random.empty or chosen.empty:
        return {}
    for label, own, colour in (("chosen", chosen, "C0"), ("at random", at_random, "0.4")):
        k, mean, low, high = (
            curves(own, "spearman")[["k", "mean", "low", "high"]].sort_values("k").to_numpy().T
        )
        ax.errorbar(k, mean, [mean - low, high - mean], fmt="o-", color=colour, label=label)
    k_axis(ax, at_random["k"])
    ax.set(xlabel="sentences for each word", ylabel="agreement with people")
    ax.legend()
    cells = [(own, at_random[at_random["task"] == task]) for (task, _), own in groups(chosen, "task", "k")]
    worth = efficiency(cells)
    return {f"worth_{name}": number(worth[name], 1) for name in ("ratio", "low", "high")}


# Each one's chapter, and the table that it takes.
FINDINGS: dict[Finding, tuple[str, str]] = {
    constant: ("02_prediction", "prediction"),
    real_text: ("07_better_scorer", "scorer_benchmark"),
    people_learn: ("07_better_scorer", "scorer_learning"),
    word_by_word: ("04_batch_curricula", "curricula"),
    better_choice: ("04_batch_curricula", "curricula"),
}
IN_THE_README = constant


def draw(chapters: Mapping[str, Chapter], path: Path, finding: Finding = IN_THE_README) -> Numbers:
    """The image holds a digest of what it plots, so that a stale one can be told."""
    notebook, name = FINDINGS[finding]
    table = chapters[notebook].frame(name) if notebook in chapters else pd.DataFrame()
    (ax,) = panels(1, height=2.7)
    numbers = {} if table.empty else finding(ax, table)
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
