"""The figure that opens the book and the README."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ctxinfo_lib.data import paper
from ctxinfo_lib.evaluation.intervals import t_interval
from ctxinfo_lib.evaluation.replicates import gap, normal_interval
from ctxinfo_lib.report.figures import COLOURS, curriculum_gains, panels
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.files import digest, make_folder

_MODELS = {
    "bert": "BERT",
    "bert_att": "BERT with attention",
    "bert_scaled": "BERT over a constant",
    "length_chars": "a count of characters",
    "best": "our scorer",
}
_CURRICULA = {"high": "highest scores", "non_low": "upper half", "low": "lowest scores"}


def _errors(chapters: Mapping[str, Chapter]) -> dict[str, tuple[float, float, float]]:
    folds: dict[str, pd.Series] = {}
    for chapter in chapters.values():
        if len(rows := chapter.frame("prediction")):
            folds |= dict(list(rows[rows["dataset"] == "single"].groupby("model")["rmse"]))
    return {model: t_interval(folds[model]) for model in _MODELS if model in folds}


def _gains(chapters: Mapping[str, Chapter]) -> pd.DataFrame:
    """Up to half the pool, by the counterpart of the paper's scorer if it has run, and else by the first."""
    chapter = chapters.get("04_batch_curricula")
    if not chapter or (rows := chapter.frame("curricula")).empty:
        return pd.DataFrame()
    scorer = "bert_scaled" if "bert_scaled" in set(rows["scorer"]) else rows["scorer"].iloc[0]
    rows = rows[(rows["scorer"] == scorer) & (rows["subset"] == "all")]
    rows = rows[rows["k"].between(1, chapter.record.parameters["sentences_per_word"] // 2)]
    pooled = []
    for k, at_k in rows.groupby("k"):
        for name in _CURRICULA:
            cells = at_k.groupby(["learner", "task"])
            gains = [gap(cell, "spearman", "curriculum", name, "random") for _, cell in cells]
            if run := [gain for gain in gains if gain is not None]:
                pooled.append((name, k, *normal_interval(np.mean(run, axis=0))))
    return pd.DataFrame(pooled, columns=["curriculum", "k", "mean", "low", "high"])


def content_digest(chapters: Mapping[str, Chapter]) -> str:
    """Saved in the image, so that a stale one can be told."""
    return digest([pd.DataFrame(_errors(chapters)).round(4).to_csv(), _gains(chapters).round(4).to_csv()])


def draw(chapters: Mapping[str, Chapter], path: Path) -> None:
    errors, lines = _errors(chapters), _gains(chapters)
    left, right = panels(2, columns=2, height=3.0)
    printed = paper.PREDICTION.query("dataset == 'single'").set_index("model")["rmse"]
    printed = printed.rename({"bert_att": "bert_scaled"})  # which is what the paper's code computes
    if errors:
        mean, low, high = pd.DataFrame(errors).to_numpy()
        left.errorbar(
            mean, [_MODELS[model] for model in errors], xerr=[mean - low, high - mean], fmt="o", label="ours"
        )
        shared = [model for model in errors if model in printed]
        left.scatter(
            printed[shared],
            [_MODELS[m] for m in shared],
            marker="x",
            color=COLOURS[3],
            zorder=3,
            label="the paper's",
        )
        left.set(ylim=(len(errors) - 0.5, -0.5))
        left.legend(loc="lower right")
    left.set(title="Predicting people's ratings", xlabel="RMSE (lower is better)")
    right.set(title="Learning words from chosen sentences", ylabel="gain in Spearman over random")
    if len(lines):
        curriculum_gains(right, lines)
        handles, names = right.get_legend_handles_labels()
        low, high = right.get_ylim()
        right.set(ylim=(low - 0.3 * (high - low), high))  # room for the legend
        labels = [_CURRICULA[name] for name in names]
        right.legend(handles, labels, loc="lower center", ncols=2, fontsize="small")
    for ax in (ax for ax in (left, right) if not ax.has_data()):
        ax.text(0.5, 0.5, "not run", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
    plt.savefig(
        make_folder(path.parent) / path.name, metadata={"Software": None, "Comment": content_digest(chapters)}
    )
    plt.close()
