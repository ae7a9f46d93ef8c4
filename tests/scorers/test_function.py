import shutil

import pandas as pd
import pytest

from ctxinfo_lib import UserError, load_scorer
from ctxinfo_lib.cli import main
from ctxinfo_lib.parameters import resolve
from ctxinfo_lib.scorers.naming import ScorerName
from ctxinfo_lib.scorers.stored_scores import stored_scores

CONTEXTS = ["The cats slept.", "A cat.", "No such word."]


def function(folder, body):
    (folder / "mine.py").write_text(f"def score(contexts, words):\n    {body}\n")
    return f"{folder / 'mine.py'}:score"


def test_a_function_gets_masked_contexts_and_their_words(tmp_path):
    name = function(tmp_path, "return [c.index('______') + 10 * len(w) for c, w in zip(contexts, words)]")
    found = load_scorer(name).score(CONTEXTS, "cat")
    assert found["score"].dropna().tolist() == [34, 32]
    assert "'cat'" in found["problem"][2]


def test_a_function_in_a_package(tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/__init__.py").write_text("SEVEN = 7")
    function(tmp_path / "lab", "from . import SEVEN; return [SEVEN for _ in words]")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_scorer("lab.mine:score").score(["A cat."], "cat")["score"].tolist() == [7]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("raise SystemExit", "raised SystemExit"),
        ("return [1]", "returned 1 values for 2 contexts"),
        ("return None", "returned a value of shape"),
        ("return [1, float('nan')]", "returned NaN for 'A ______.'"),
        ("return ['1', '2']", "returned something other than numbers"),
        ("return (", "cannot be loaded: SyntaxError"),
    ],
)
def test_a_fault_names_the_function(tmp_path, body, cause):
    with pytest.raises(UserError, match=f"mine.py:score {cause}"):
        load_scorer(function(tmp_path, body)).score(CONTEXTS, "cat")


CAT = pd.DataFrame({"text": ["A ______."], "word": ["cat"]})


def test_a_saved_scorers_stored_scores_follow_its_file(recipes, tmp_path):
    path, found = tmp_path / "mine.safetensors", []
    for kind in ("fast", "fast-1"):
        shutil.copy(recipes[kind].trained_file(), path)
        found.append(stored_scores(ScorerName.of(path), CAT)[0])
        assert found[-1] == pytest.approx(load_scorer(path).score(CAT["text"], "cat")["score"][0])
    assert found[0] != found[1]


@pytest.mark.parametrize(
    ("notebook", "parameter"),
    [
        ("02_prediction", "models"),
        ("04_batch_curricula", "scorers"),
        ("05_nonce2vec", "scorers"),
        ("06_learning_process", "scorers"),
    ],
)
def test_every_notebook_takes_the_same_names_and_no_unknown_one(tmp_path, notebook, parameter):
    names = ["fast-1", function(tmp_path, "return []")]
    assert getattr(resolve(notebook, {parameter: names}), parameter) == ["fast-1", "mine.py:score"]
    for wrong, cause in (("lenght", "Unknown scorer"), (names[1] + "s", "no function 'scores'")):
        with pytest.raises(UserError, match=cause):
            resolve(notebook, {parameter: wrong})


def test_the_score_command_takes_a_function(tmp_path):
    table, out = tmp_path / "in.csv", tmp_path / "out.csv"
    table.write_text("word,context\ncat,The cats slept.\n")
    name = function(tmp_path, "return map(len, contexts)")
    assert main(["score", str(table), "-o", str(out), "--scorer", name]) == 0
    assert pd.read_csv(out)["score"].tolist() == [len("The ______ slept.")]
