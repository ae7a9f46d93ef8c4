"""The figures and tables that the book works out from rows as it is built."""

import json

import pandas as pd
import pytest
from matplotlib.figure import Figure

from ctxinfo_lib.report import headline, pages
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.tables import Condition, checksum_of, save_rows, stamp


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ({"small": [6, 12], "large": [72]}, "| 1.5 | 3 of 3 |"),
        # The first fold also filled the cache, which the untimed ones would not do again.
        ({"small": [6, None], "large": [1200, 300, None, None]}, "| about 35 | 3 of 6 |"),
        ({"small": [60, None], "large": [None]}, "| over 1.0 | 1 of 3 |"),
    ],
)
def test_a_chapters_cost_says_whether_it_is_measured_estimated_or_partial(tmp_path, seconds, expected):
    record = Record("full", {}, {}, seconds={"of rows that it no longer shows": 6000})
    for model, folds in seconds.items():
        for fold, own in enumerate(folds):
            labels = {"model": model, "fold": fold}
            condition = Condition(labels, labels)
            rows = stamp(condition, [{"rmse": 0.5}])
            save_rows(layout.table_path(tmp_path, "prediction"), {condition.key: rows})
            record.asked.setdefault("prediction", []).append(condition.key)
            if own:
                record.seconds[checksum_of(rows)] = own
    assert pages.cost_table({"02_prediction": Chapter(tmp_path, record)}).endswith(expected)


def test_the_first_page_compares_curricula_over_the_same_numbers_of_sentences():
    cosines = {"random": [0.5, 0.6, 0.7], "low": [0.3, 0.5, 0.7], "non_low": [0.52, 0.64]}
    rows = pd.DataFrame(
        {"curriculum": name, "k": k, "gold_cosine": value, "gold_cosine_replicates": json.dumps([value] * 2)}
        for name, own in cosines.items()
        for k, value in enumerate(own, start=1)
    ).assign(subset="all", scorer="fast", learner="word2vec", task="men", seed=0)
    expected = {"gain_low": "−0.150", "gain_non_low": "0.030", "match_random": "0.55"}
    assert headline.word_by_word(Figure().subplots(), rows) == expected
