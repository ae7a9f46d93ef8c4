"""One plot style, and the plots that the chapters share."""

import math
from collections.abc import Sequence
from io import BytesIO
from itertools import cycle, repeat
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import Image, display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from ctxinfo_lib.evaluation.intervals import t_interval

# In inches and points. A phone shows one column at 72 pixels to the inch, so a point is a pixel there.
_ONE_COLUMN, _EACH_OF_SEVERAL, _TYPE_SIZE = 4.7, 3.4, 11
_TEXTS = ("font.size", "axes.labelsize", "xtick.labelsize", "ytick.labelsize", "legend.fontsize")
_SETTINGS = dict.fromkeys([*_TEXTS, "axes.titlesize"], _TYPE_SIZE) | {"axes.titleweight": "bold"}

COLOURS = sns.color_palette("colorblind")
# A curriculum's colour, marker and line, in every figure: warm for the less informative, cool for the more.
_STYLES = {
    "low": (COLOURS[3], "v", "-"),
    "non_high": (COLOURS[1], "X", "--"),
    "random": ("0.35", "o", "-"),
    "non_low": (COLOURS[9], "P", "--"),
    "high": (COLOURS[0], "^", "-"),
    "longest": (COLOURS[4], "s", "-"),
    "diverse": (COLOURS[5], "d", "-"),
    "representative": (COLOURS[2], "D", "-"),
}
_SPARE_STYLES = cycle(zip(["black", COLOURS[5], COLOURS[6], COLOURS[8], "purple"], "*<>ph", repeat("-.")))


def style_of(curriculum: str) -> dict[str, Any]:
    """Matplotlib's arguments for a curriculum's line. One that has no style takes the next spare one."""
    if curriculum not in _STYLES:
        _STYLES[curriculum] = next(_SPARE_STYLES)
    colour, marker, line = _STYLES[curriculum]
    return {"label": curriculum, "color": colour, "marker": marker, "linestyle": line}


def panels(count: int, columns: int = 1, height: float = 3.0, share: bool = False) -> list[Axes]:
    """A new figure in the book's style. One column fits a phone; a reader there must scroll to see more."""
    sns.set_theme("paper", "whitegrid", "colorblind", rc=_SETTINGS | {"figure.dpi": 160})
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    size = (_EACH_OF_SEVERAL * columns if columns > 1 else _ONE_COLUMN, height * rows)
    _, grid = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False, sharey=share)
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def share_scales(axes: Sequence[Axes], columns: int) -> None:
    """Give the panels of each column one vertical scale."""
    for column in (axes[first::columns] for first in range(columns)):
        ends = [end for ax in column for end in ax.get_ylim()]
        for ax in column:
            ax.set_ylim(min(ends), max(ends))


def legend_below(axes: Sequence[Axes]) -> None:
    """One legend for all the panels, in as many columns as fit."""
    entries: dict[str, Artist] = {}
    for ax in axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if legend := ax.get_legend():
            legend.remove()
    figure = plt.gcf()
    for columns in range(min(len(entries), 5), 0, -1):
        legend = figure.legend(
            list(entries.values()),
            list(entries),
            loc="outside lower center",
            ncols=columns,
            columnspacing=1,
            handletextpad=0.4,
            frameon=False,
        )
        if columns == 1 or legend.get_window_extent().width <= figure.bbox.width:
            return
        legend.remove()


def finish(axes: Sequence[Axes], subject: str = "") -> None:
    """Show the figure, with one legend under all its panels. In the book, `subject` opens its caption."""
    legend_below(axes)
    if not subject:
        plt.show()
        return
    picture = BytesIO()
    plt.savefig(picture, format="png", metadata={"Software": None, "Title": subject})
    plt.close()
    display(Image(picture.getvalue()))


def t_bars(values: pd.Series) -> tuple[float, float]:
    """For seaborn's `errorbar`: the t interval that the tables use."""
    return t_interval(values)[1:]


def dots(
    ax: Axes, rows: pd.DataFrame, category: str, hue: str, hues: list[str], value: str, ends: tuple[str, str]
) -> None:
    """Estimates that come with their intervals: a line for each category, and a colour for each hue."""
    categories = list(rows[category].unique())
    offsets = dict(zip(hues, np.linspace(-0.45, 0.45, len(hues) + 2)[1:-1], strict=True))
    palette = dict(zip(hues, cycle(COLOURS)))
    y = np.array([categories.index(c) + offsets[h] for c, h in zip(rows[category], rows[hue], strict=True)])
    ax.hlines(y, rows[ends[0]], rows[ends[1]], colors=[palette[name] for name in rows[hue]])
    sns.scatterplot(
        rows, x=value, y=y, hue=hue, style=hue, style_order=hues, palette=palette, s=30, linewidth=0, ax=ax
    )
    ax.set_yticks(range(len(categories)), categories)
    ax.set(ylim=(len(categories) - 0.5, -0.5), ylabel="")


def k_axis(ax: Axes, ks: pd.Series) -> None:
    ax.set_xscale("log", base=2)
    ax.set_xticks(sorted(ks.unique()), [str(k) for k in sorted(ks.unique())])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xlabel("sentences for each word (k)")


def curriculum_curves(ax: Axes, curves: pd.DataFrame) -> None:
    """`mean` against k for each curriculum. The intervals that matter are those of `curriculum_gains`."""
    for curriculum, points in curves.groupby("curriculum", sort=False):
        ax.plot(*points.sort_values("k")[["k", "mean"]].to_numpy().T, **style_of(str(curriculum)))
    k_axis(ax, curves["k"])


def curriculum_gains(ax: Axes, gains: pd.DataFrame) -> None:
    """Paired differences from `random`: `mean` against k, with bars from `low` to `high`, side by side."""
    others = gains[gains["curriculum"] != "random"].groupby("curriculum", sort=False)
    step = 0.02 * max(np.ptp(np.log2(gains["k"])), 1)
    for place, (curriculum, points) in enumerate(others):
        k, mean, low, high = points.sort_values("k")[["k", "mean", "low", "high"]].to_numpy().T
        beside = k * 2 ** (step * (place - (len(others) - 1) / 2))
        ax.errorbar(beside, mean, [mean - low, high - mean], elinewidth=0.7, **style_of(str(curriculum)))
    ax.axhline(0, color=style_of("random")["color"], linewidth=1)
    k_axis(ax, gains["k"])


def crosses(ax: Axes, points: Sequence[tuple[str, str, Sequence[float], Sequence[float]]]) -> None:
    """A point is a name, a curriculum, and an x and a y with their intervals. A name labels its highest."""
    named = set()
    for name, curriculum, (x, left, right), (y, below, above) in sorted(points, key=lambda one: -one[3][2]):
        style: dict[str, Any] = style_of(curriculum) | {"linestyle": "", "linewidth": 0.8}
        ax.errorbar(x, y, [[y - below], [above - y]], [[x - left], [right - x]], **style)
        if name not in named:
            ax.annotate(name, (x, above), (0, 3), textcoords="offset points", ha="center")
            named.add(name)
    ax.margins(0.08)
