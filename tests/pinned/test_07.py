"""The benchmark's other sets need downloads, so `ctxinfo verify` checks those on the published rows."""

import pins
import pytest

from ctxinfo_lib import load_scorer

NOTEBOOK = "07_better_scorer"
# With a smaller lexicon, `fast` would take the demo's words for invented ones, and never see a word.
SMALL = {"folds": 2, "lesson_words": 8, "lexicon_words": 8000}
GRID = {
    "scorer_predictions": [{"model": "length_chars", "contexts": "falsehoods"}],
    "scorer_benchmark": [{"test": "falsehoods"}],
    "scorer_variants": [{}],
    "shortlist": [{"words": 3, "uses": 8}],
}


def test_every_table_of_built_in_data(tmp_path, encoder):
    encoders = {"best_encoder": encoder, "small_encoder": encoder}
    folder = pins.run(tmp_path, NOTEBOOK, GRID, controls=["fast-1", "best-1"], **encoders, **SMALL)
    pins.check("07", folder, NOTEBOOK, unsteady=r"^shortlist|^scorer_variants|model=(best|fast)[ _]")

    first = pins.tables(folder)["scorer_examples"].query("model == 'best'").iloc[0]
    saved = load_scorer(folder / "scorers/best.safetensors").score([first["context"]], first["word"])
    assert saved["score"][0] == pytest.approx(first["score"], abs=1e-3)
