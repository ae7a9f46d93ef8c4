"""The checks behind a claim, and the rule that turns them into its verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import norm

from ctxinfo_lib.evaluation.replicates import normal_interval, pooled

VERDICTS = ("holds", "holds in part", "contradicted", "inconclusive", "not tested")
HOLDS, IN_PART, CONTRADICTED, INCONCLUSIVE, NOT_TESTED = VERDICTS
MET, UNCLEAR, FAILED = "✓", "?", "✗"


@dataclass(frozen=True)
class Check:
    label: str
    mark: str
    figure: tuple[float, float, float] | str  # an estimate and the ends of its interval, or its own words
    digits: int = 3
    decides: bool = True  # if not, it is only shown
    doubt: str = ""  # why it was set aside
    lines: tuple[float, ...] = (0,)  # that the interval is judged against


def _mark(is_met: bool, has_failed: bool) -> str:
    if is_met:
        return MET
    return FAILED if has_failed else UNCLEAR


def corrected(found: Iterable[float], family: int) -> tuple[float, float, float]:
    """A normal 95% interval, widened to hold for a family of so many comparisons (Bonferroni)."""
    mean, low, high = found
    stretch = float(norm.isf(0.025 / family) / norm.isf(0.025))
    return mean, mean - stretch * (mean - low), mean + stretch * (high - mean)


def above_zero(label: str, found: Iterable[float], digits: int = 3) -> Check:
    """`found` is an estimate and the ends of its interval."""
    return over(label, found, 0, digits)


def over(label: str, found: Iterable[float], limit: float, digits: int = 3) -> Check:
    mean, low, high = found
    return Check(label, _mark(low > limit, high < limit), (mean, low, high), digits, lines=(limit,))


def under(label: str, found: Iterable[float], limit: float, digits: int = 3) -> Check:
    mean, low, high = found
    return Check(label, _mark(high < limit, low > limit), (mean, low, high), digits, lines=(limit,))


def close_to(label: str, found: Iterable[float], value: float, margin: float) -> Check:
    """No difference is shown only by an interval that lies wholly within the margin."""
    mean, low, high = found
    is_inside = value - margin <= low and high <= value + margin
    is_outside = high < value - margin or value + margin < low
    return Check(
        label, _mark(is_inside, is_outside), (mean, low, high), lines=(value - margin, value + margin)
    )


def plain_check(label: str, figure: float | str, is_met: bool) -> Check:
    """For a figure that has no interval."""
    shown = figure if isinstance(figure, str) else (figure, np.nan, np.nan)
    return Check(label, _mark(is_met, not is_met), shown, digits=2)


def beneath(checks: Iterable[Check]) -> list[Check]:
    """These are shown, folded, under the checks that decide."""
    return [replace(check, decides=False) for check in checks]


def set_aside(check: Check, reason: str) -> Check:
    """The figure is shown, but marked unclear, since our own set-up may be its cause."""
    return replace(check, mark=UNCLEAR, doubt=reason)


def pooled_gain(label: str, gains: Mapping[str, np.ndarray]) -> list[Check]:
    """One check that the mean of some gains is above zero, and beneath it each gain. A gain is draws."""
    if not gains:
        return []
    together = above_zero(label, pooled(gains))
    if len(gains) == 1:
        return [together]
    return [together, *beneath(above_zero(name, normal_interval(one)) for name, one in gains.items())]


def verdict_of(checks: Iterable[Check]) -> str:
    marks = {check.mark for check in checks if check.decides}
    if not marks:
        return NOT_TESTED
    if MET in marks:
        return HOLDS if marks == {MET} else IN_PART
    return CONTRADICTED if marks == {FAILED} else INCONCLUSIVE
