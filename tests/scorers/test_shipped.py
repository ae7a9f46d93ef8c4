"""The weights that ship. A test that needs an encoder runs once that is downloaded."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from ctxinfo_lib import load_scorer
from ctxinfo_lib.encoders.checkpoints import is_downloaded
from ctxinfo_lib.scorers.naming import SHIPPED_NAMES
from ctxinfo_lib.scorers.saved import SHIPPED
from ctxinfo_lib.workflow.files import file_sha256

# As release ecf30d9 computed them, when these two were called `best` and `fast`.
FIRST_OUTPUTS = pd.read_csv(Path(__file__).with_name("first_outputs.csv"))


def shipped(name):
    scorer = load_scorer(name)
    if not all(map(is_downloaded, scorer.encoders)):
        pytest.skip("the encoders are not downloaded")
    return scorer


def test_they_open_with_no_download_and_are_small():
    assert [load_scorer(name).kind for name in SHIPPED_NAMES] == ["best", "best", "fast", "best", "fast"]
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40e6


@pytest.mark.parametrize(
    ("name", "checksum"), [("best-1", "2fae35a2fbd6364f"), ("fast-1", "bd7d303b4dda1102")]
)
def test_format_1_files_give_the_numbers_of_their_release(name, checksum):
    assert file_sha256(SHIPPED / f"{name}.safetensors").startswith(checksum)
    expected = FIRST_OUTPUTS[FIRST_OUTPUTS["scorer"] == name].dropna(axis=1, how="all")
    found = shipped(name).score(expected["context"], expected["word"]).drop(columns="problem")
    for column in found.columns.intersection(["guesses", "clues"]):
        found[column] = found[column].str.join(" ")
    pd.testing.assert_frame_equal(found, expected.iloc[:, 3:], atol=1e-4, check_dtype=False)


def test_best_tells_a_teaching_sentence_from_an_empty_one():
    contexts = [
        "My cousin said that the other one was brittle too.",
        "Dry twigs are brittle and snap easily.",
        "Unlike soft rubber, glass is brittle and shatters when dropped.",
    ]
    poor, good, defining = shipped("best").score(contexts, "brittle").itertuples()
    assert (poor.level, good.level, defining.level) == ("low", "medium", "high")
    assert {"snap", "twigs"} & set(good.clues) and {"brittle", "fragile"} & set(good.guesses)


def test_fast_scores_without_torch():
    code = "import sys, ctxinfo_lib\n"
    code += "found = ctxinfo_lib.load_scorer('fast').score(['Dry twigs are brittle.'], 'brittle')\n"
    code += "print(0 < found['score'][0] < 1, 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]
