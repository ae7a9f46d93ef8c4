"""Sentences and tables whose numbers come from result rows."""

import html
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from ctxinfo_lib.text.words import word_spans

DEMO_NOTICE = "This is a demo on a small built-in sample. Its numbers are not findings."
_ROUNDING_NOISE = 1e-8


def say(*paragraphs: str, metadata: Mapping[str, Any] | None = None) -> None:
    display(Markdown("\n\n".join(filter(None, paragraphs))), metadata=metadata)


def escape(text: object) -> str:
    """Text that Markdown will show as it is."""
    return re.sub(r"([\\`*_\[\]<>|$&{}])", r"\\\1", re.sub(r"\s+", " ", str(text), flags=re.ASCII).strip())


def number(value: float, digits: int = 3) -> str:
    return "–" if math.isnan(value) else f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def interval(mean: float, low: float, high: float, digits: int = 3, lines: Sequence[float] = (0,)) -> str:
    """With more digits where an end would be rounded onto one of `lines`, and so hide its side of it."""
    if math.isnan(low):
        return number(mean, digits)
    gaps = [abs(end - line) for end in (low, high) for line in lines]
    while any(_ROUNDING_NOISE < gap <= 0.5 * 10**-digits for gap in gaps):
        digits += 1
    return f"{number(mean, digits)} ({number(low, digits)},\N{NO-BREAK SPACE}{number(high, digits)})"


def direction(low: float, high: float, above: str, below: str, unclear: str) -> str:
    """The words for an interval that lies above zero, below it, or neither."""
    if low > 0:
        return above
    return below if high < 0 else unclear


def listing(items: Iterable[object], empty: str = "none") -> str:
    *others, last = [str(item) for item in items] or [empty]
    return f"{', '.join(others)} and {last}" if others else last


def shaded(text: str, weights: Sequence[float]) -> str:
    """HTML: a text with each word's weight above it, in hundredths. A heavier word has a deeper shade."""
    heaviest = max(*weights, _ROUNDING_NOISE)
    parts, done = [], 0
    for (start, end), weight in zip(word_spans(text), weights, strict=True):
        shade = f"background: rgb(240 150 0 / {0.6 * max(weight, 0) / heaviest:.2f})"
        word = f'<span style="{shade}">{html.escape(text[start:end])}</span>'
        parts += [html.escape(text[done:start]), f"<ruby>{word}<rt>{number(100 * weight, 0)}</rt></ruby>"]
        done = end
    return f'<p class="shaded mathjax_ignore">{"".join(parts)}{html.escape(text[done:])}</p>'


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _cell(value: object, digits: int) -> str:
    if value is None:
        return "–"
    if isinstance(value, tuple):
        mean, low, high = value
        return interval(mean, low, high, digits)
    if isinstance(value, float):
        return number(value, digits)
    return f"{value:,}" if isinstance(value, int) else escape(value)


def show_table(
    table: pd.DataFrame | Iterable[Mapping[str, Any]],
    caption: str = "",
    titles: Mapping[Any, str] | None = None,
    digits: int = 3,
) -> None:
    """A cell may be an estimate and its interval, as a tuple. `titles` chooses columns and names them.

    A named index comes first, with a capital. An empty table shows nothing.
    """
    frame = pd.DataFrame(table)
    if frame.empty:
        return
    if titles:
        frame = frame[list(titles)].rename(columns=titles)
    if all(frame.index.names):
        frame = frame.rename_axis([str(name).capitalize() for name in frame.index.names]).reset_index()
    rows = [[_cell(value, digits) for value in row] for row in frame.itertuples(index=False)]
    say(caption, markdown_table([escape(title) for title in frame.columns], rows))
