import shutil

import pins
import pytest
from samples import write_elmo, write_kapelner

from ctxinfo_lib.workflow import notebooks

NOTEBOOK = "03_attention_ranks"
FEW_DRAWS = {"attention_luck": [{"draws": 5}]}
COUNTS = "attention,attention_luck,attention_seeds"


@pytest.fixture(scope="module")
def shared(tmp_path_factory, encoder):
    """The parameters that both experiments take."""
    kapelner = write_kapelner(tmp_path_factory.mktemp("kapelner"))
    return {"encoder": encoder, "kapelner_folder": kapelner, "train_epochs": 1}


@pytest.fixture(scope="module")
def small(tmp_path_factory, shared):
    examples = "Well, the ___ barked. | She put a [MASK] in it"
    elmo = write_elmo(tmp_path_factory.mktemp("elmo"))
    return {**shared, "elmo_folder": elmo, "per_relation": 3, "examples": examples}


@pytest.fixture(scope="module")
def alone(tmp_path_factory, small):
    """A run in a folder that has seen no other."""
    return pins.run(tmp_path_factory.mktemp("attention"), NOTEBOOK, FEW_DRAWS, **small)


def test_every_method(alone):
    pins.check("03", alone, NOTEBOOK)
    found = pins.tables(alone)
    ranks = found["attention"].set_index(["model", "ranking", "relation", "word"])["rank"]
    assert len(ranks) == 7 * 2 * 10 * 2
    assert ranks["position", "context", "PartOf", "pair"] == 1
    assert ranks["position", "paper", "PartOf", "cue"] == 0.5
    drawn = found["clues"].groupby("model")["word"].agg(" ".join)
    methods = ["bert_att", "elmo_att", "untrained", "bert_late", "occlusion"]
    assert dict(drawn) == dict.fromkeys(methods, "Well the barked She put a in it")


def test_a_seed_counts_as_the_single_training_does_and_the_released_weights_vary_with_w(alone):
    found = pins.tables(alone)
    seeded = dict(list(found["attention_seeds"].groupby("model")))
    ranks = found["attention"].query("model == 'bert_att' and ranking == 'paper' and relation != 'all'")
    both_above = (ranks.groupby("relation")["ci_low"].min() > 0.500001).sum()
    assert list(seeded["bert_att"]["paper, against 0.5"]) == [both_above]
    assert seeded["bert_scaled"]["pair"].nunique() > 5


def test_verdicts_are_the_same_after_experiment_1(alone, shared, small, tmp_path):
    shutil.copytree(alone, tmp_path / "run", ignore=shutil.ignore_patterns("control_folds.csv", "claims.csv"))
    pins.run(
        tmp_path, "02_prediction", models="mean,bert_scaled,bert_att", folds=5, only="prediction", **shared
    )
    after = pins.tables(pins.run(tmp_path, NOTEBOOK, FEW_DRAWS, only=COUNTS, **small))
    before = pins.tables(alone)

    assert "control_folds" not in after
    assert sorted(before["control_folds"]["rmse"]) == sorted(after["prediction"]["rmse"])
    shown = ["claim", "verdict", "check", "mark", "figure", "doubt"]
    ours = after["claims"].query("notebook == @NOTEBOOK")
    assert ours[shown].to_csv(index=False) == before["claims"][shown].to_csv(index=False)
    assert ours["mark"].notna().sum() == 10


def test_the_published_verdicts_need_no_run_of_experiment_1_and_one_training_settles_nothing(tmp_path):
    profile = tmp_path / "once.yml"
    profile.write_text(f"base: full\n{NOTEBOOK}:\n  grid:\n    attention_seeds: []\n")
    notebooks.execute(NOTEBOOK, tmp_path / "run", {"profile": str(profile), "keep_rows": True})
    found = pins.tables(tmp_path / "run")
    assert "control_folds" not in found
    verdicts = found["claims"].groupby("claim")["verdict"].first()
    assert dict(verdicts) == {"clues": "inconclusive", "layers": "inconclusive", "real_clues": "holds"}
    assert list(found["claims"].query("claim == 'clues' and decides")["figure"]) == ["3.0", "not run"]


def test_real_clues(tmp_path, encoder, mirror):
    methods = ["bert_att", "occlusion", "bert_mid", "position", "nearness", "word_length"]
    grid = {
        "real_clues": [
            {"contexts": "rationales", "model": methods},
            {"contexts": "labelled", "model": "nearness"},
        ]
    }
    small = {"encoder": encoder, "train_epochs": 1, "occluded_contexts": 2, "max_pieces": 64}
    pins.check("03_real", pins.run(tmp_path, NOTEBOOK, grid, only="real_clues", **small), NOTEBOOK)
