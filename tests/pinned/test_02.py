import shutil

import nbformat
import pandas as pd
import pins
import pytest
from safetensors.torch import load_file, save_file
from samples import write_elmo, write_kapelner

from ctxinfo_lib.data.rated import DEMO_FILE
from ctxinfo_lib.models.setup import BASELINES, BERT_MODELS, MODELS
from ctxinfo_lib.scorers.saved import SHIPPED
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.record import Record

NOTEBOOK = "02_prediction"
FUNCTIONS = """
from pathlib import Path

from helper import LETTER


def by_import(contexts, words):
    return [context.count(LETTER) for context in contexts]


def by_file(contexts, words):
    return [context.count(Path(__file__).with_name("letter.txt").read_text()) for context in contexts]


def by_itself(contexts, words):
    return [context.count(" ") for context in contexts]
"""


def write_own_code(folder, letter):
    (folder / "mine.py").write_text(FUNCTIONS)
    (folder / "helper.py").write_text(f"LETTER = {letter!r}")
    (folder / "letter.txt").write_text(letter)


def two_sets(folder):
    pd.read_csv(DEMO_FILE).tail(45).to_csv(folder / "mine.csv")
    return {"datasets": "kapelner,own", "table": folder / "mine.csv", "kapelner_folder": folder / "k"}


def with_firm_guesses(encoder, folder):
    """The miniature's guesses are so even that rounding alone would order their entropies."""
    shutil.copytree(encoder, folder)
    weights = load_file(f"{encoder}/model.safetensors")
    weights["cls.predictions.transform.LayerNorm.weight"] *= 50
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory, encoder):
    """A user's files, and in `run` every model and kind of scorer on two sets."""
    home = tmp_path_factory.mktemp("prediction")
    write_own_code(home, "e")
    write_kapelner(home / "k")
    saved = shutil.copy(SHIPPED / "fast.safetensors", home / "saved.safetensors")
    functions = [f"{home}/mine.py:{name}" for name in ("by_import", "by_file", "by_itself")]
    grid = {
        "prediction": [{"model": [*BASELINES, *BERT_MODELS, str(saved), *functions]}],
        "seeds": [{"model": ["bert", "bert_scaled", "bert_att"], "seeds": 2}],
    }
    small = {"encoder": with_firm_guesses(encoder, home / "firm"), "train_epochs": 1, "folds": 2}
    pins.run(home, NOTEBOOK, grid, elmo_folder=write_elmo(home / "e"), **two_sets(home), **small)
    return home


def test_every_model_and_kind_of_scorer(home):
    pins.check("02", home / "run", NOTEBOOK)
    found = pins.tables(home / "run")
    errors = found["prediction"].groupby(["dataset", "model"])["rmse"].mean()
    assert errors.notna().sum() == 2 * (len(MODELS) + 4)
    # One of the sample's 617 features is the rating itself. Our own features do no better than length.
    gain = errors.xs("length_chars", level="model") / errors.xs("forest_lex", level="model")
    assert gain["kapelner"] > 2 > gain["own"]
    assert not set(found["seeds"]["rmse"]) & set(found["prediction"]["rmse"])
    released, described = found["blocks"].itertuples()
    assert max(released.distance, released.context_gradient, released.w_gradient) < 1e-12
    assert min(described.distance, described.context_gradient) > 1e-3


def test_own_table_and_scorers_reach_the_pages_tables(home):
    cells = nbformat.read(layout.notebook_path(home / "run", NOTEBOOK), 4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    texts = [output.get("text/markdown", "").replace("\\", "") for output in outputs]
    for caption in ("**`own`**: means", "**`own`**: mean differences", "Ours, beside"):
        (table,) = [text for text in texts if text.startswith(caption)]
        assert "saved.safetensors" in table and "mine.py:by_file" in table
    assert str(home) not in "".join(texts)
    assert sum("image/png" in output for output in outputs) == 4


def test_a_function_gets_new_rows_when_its_import_or_data_changes(home, tmp_path):
    def rows(table):
        groups = Record.read(tmp_path / "run", NOTEBOOK).rows(tmp_path / "run", table).values()
        return {(row["model"], row["key"], row["spearman"]) for (row,) in groups}

    shutil.copytree(home, tmp_path, dirs_exist_ok=True)
    before = {table: rows(table) for table in ("prediction", "transfer")}
    write_own_code(tmp_path, "th")
    functions = [f"{tmp_path}/mine.py:{name}" for name in ("by_import", "by_file", "by_itself")]
    pins.run(tmp_path, NOTEBOOK, models=functions, folds=2, only=list(before), **two_sets(tmp_path))
    for table, earlier in before.items():
        new = rows(table) - earlier
        assert {model for model, _, _ in new} == {"mine.py:by_import", "mine.py:by_file"}
        assert {value for _, _, value in new} - {value for _, _, value in earlier}
        assert len(new) * 3 == len(rows(table)) * 2


def test_the_tables_that_need_real_ratings(tmp_path, encoder, mirror):
    grid = {
        "prediction": [
            {"dataset": "single", "model": "bow"},
            {"dataset": "natural_passages", "model": "bert_scaled"},
        ],
        "folds": [{"dataset": "natural_passages", "folds": 2}],
        "transfer": [{"model": "bow"}],
    }
    small = {"encoder": encoder, "train_epochs": 1, "max_pieces": 16}
    only = "tuning,prediction,noise,transfer_raters"
    pins.check(
        "02_real", pins.run(tmp_path, NOTEBOOK, grid, test_sets="passages", only=only, **small), NOTEBOOK
    )
