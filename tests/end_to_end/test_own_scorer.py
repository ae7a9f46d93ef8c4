"""The manual's function and its command, on a small corpus."""

import gzip
import re
import shlex

import pandas as pd
from conftest import ROOT
from samples import write_vertical

from ctxinfo_lib.cli import main


def test_one_command_puts_a_function_through_experiments_1_3_and_4(tmp_path, encoder, monkeypatch):
    page = (ROOT / "book/extending.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.+?)```", page, re.DOTALL)[1])
    command = shlex.split(re.search(r"^ctxinfo (run .+)$", page, re.MULTILINE)[1])
    corpus = write_vertical(tmp_path / "uk.gz")
    # Every filler word is rare, so without some common ones the function would only measure length.
    corpus.write_bytes(re.sub(rb"(?m)^q[ab].\t", b"the\t", gzip.decompress(corpus.read_bytes())))
    small = {"corpus": corpus, "encoder": encoder, "curricula": "low,random,high"}
    small |= {"ks": "2,4", "sentences_per_word": 22, "pool_size": 4, "dimensions": 8, "learners": "word2vec"}
    command += [str(item) for pair in (small | {"workers": 1}).items() for item in ("-p", *pair)]
    monkeypatch.chdir(tmp_path)
    assert main([*command, "--out", "r{a}"]) == 0

    run = tmp_path / "r{a}"
    for table, column in (("prediction", "model"), ("curricula", "scorer"), ("nonce", "scorer")):
        rows = pd.read_csv(run / f"book/results/{table}.csv")
        if "curriculum" in rows:
            rows = rows[rows["curriculum"] == "high"].drop_duplicates([column, "learner", "k", "seed"])
        mine, length = (
            rows.loc[rows[column] == name, "spearman"].tolist()
            for name in ("mine.py:rare_words", "length_chars")
        )
        assert mine and length and mine != length
        assert list((run / "details" / table).glob("*mine.py_rare_words*.jsonl"))
    for chapter in ("02_prediction", "04_batch_curricula", "05_nonce2vec"):
        html = (run / f"_build/html/notebooks/{chapter}.html").read_text(encoding="utf-8")
        assert "mine.py:rare_words" in html and str(tmp_path) not in html
