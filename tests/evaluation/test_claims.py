import numpy as np
import pytest

from ctxinfo_lib.evaluation.claims import (
    above_zero,
    beneath,
    close_to,
    corrected,
    pooled_gain,
    set_aside,
    under,
    verdict_of,
)

MET, UNCLEAR, FAILED = (above_zero("", found) for found in [(2, 1, 3), (1, 0, 2), (-2, -3, -1)])


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [
        ([MET, MET], "holds"),
        ([MET, *beneath([FAILED])], "holds"),
        ([MET, UNCLEAR], "holds in part"),
        ([FAILED], "contradicted"),
        ([FAILED, UNCLEAR], "inconclusive"),
        ([set_aside(FAILED, "ours")], "inconclusive"),
        (beneath([MET]), "not tested"),
    ],
)
def test_verdicts_are_as_the_book_explains_them(checks, verdict):
    assert verdict_of(checks) == verdict


@pytest.mark.parametrize(
    ("found", "marks"), [((0, -0.5, 0.5), "✓✓"), ((0, -2, 2), "??"), ((3, 2, 4), "✗✗"), ((-3, -4, -2), "✗✓")]
)
def test_a_wide_interval_does_not_show_that_there_is_no_difference(found, marks):
    assert close_to("", found, 0, 1).mark + under("", found, 1).mark == marks


def test_only_the_pooled_gain_decides():
    checks = pooled_gain("both", {"up": np.full(5, 3.0), "down": np.full(5, -1.0)})
    assert [(check.figure[0], check.decides) for check in checks] == [(1, True), (3, False), (-1, False)]


def test_a_family_of_five_takes_the_99_percent_interval():
    assert corrected((1, 1 - 1.96, 1 + 1.96), 5) == pytest.approx((1, 1 - 2.576, 1 + 2.576), abs=1e-3)
    assert corrected((1, 0, 2), 1) == (1, 0, 2)
