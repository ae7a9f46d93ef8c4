"""`ctxinfo score` and `ctxinfo pick`, from files to files."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from ctxinfo_lib import load_scorer, train_scorer
from ctxinfo_lib.cli import main
from ctxinfo_lib.data.rated import DEMO_FILE


@pytest.fixture(autouse=True)
def folder(teacher):
    Path("texts").mkdir()
    shutil.copy(DEMO_FILE.with_name("valley.txt"), "texts")
    shutil.copy(DEMO_FILE.with_name("words.txt"), ".")
    Path("in.csv").write_text("word,context\ngo,We went.\n")


def rows_of(name):
    assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf")
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_score_keeps_every_row_and_column(capsys):
    rows = [
        ["id", "Sentence", "Target", "note"],
        [7, "It’s\nnull.", "null", "007"],
        [8, "A party.", "art", "None"],
    ]
    book = openpyxl.Workbook()
    for row in [["Title"], *rows, [9, None, "no"]]:
        book.active.append(row)
    book.save("in.xlsx")
    assert main(["score", "in.xlsx", "-o", "out.csv"]) == 0
    header, *found = rows_of("out.csv")
    assert [row[:4] for row in (header, *found)] == [
        [str(c) for c in row] for row in [*rows, [9, "", "no", ""]]
    ]
    assert header[4:] == ["score", "level", "clues", "problem"]
    assert [(bool(row[4]), bool(row[-1])) for row in found] == [(True, False), (False, True), (False, True)]
    assert "2 could not be scored" in capsys.readouterr().out

    assert main(["score", "out.csv", "-o", "again.csv", "--scorer", "fast"]) == 0
    again = rows_of("again.csv")
    assert [row[:8] for row in again] == [header, *found] and again[0][8] == "new_score"


def test_pick_ranks_scaffolds_and_lists_what_is_missing(capsys):
    Path("texts/picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    for name, flags in {"all": ["99"], "top": ["2"], "steps": ["3", "--scaffold"]}.items():
        assert main(["pick", "words.txt", "texts", "-o", f"{name}.csv", "--per-word", *flags]) == 0
    every, top, steps = (
        [r for r in rows_of(f"{n}.csv") if r[0] == "migrate"] for n in ("all", "top", "steps")
    )
    assert len(every) == 5 and every == sorted(every, key=lambda row: -float(row[3]))
    assert (top, steps) == (every[:2], every[::2])
    assert ["We wondered when they would migrate.", "We wondered when they would ______."] in [
        r[1:3] for r in every
    ]
    said = capsys.readouterr().out
    assert "Not in the text: glacier" in said and "picture.png" in said


@pytest.mark.parametrize("scorer", ["best", "fast"])
def test_sheet_by_the_real_kinds_of_scorer(miniature_scorers, monkeypatch, scorer):
    monkeypatch.setattr("ctxinfo_lib.own_words.commands.load_scorer", load_scorer)
    Path("words.txt").write_text("frugal\nglacier")
    assert main(["pick", "words.txt", "texts/valley.txt", "-o", "sheet.html", "--scorer", scorer]) == 0
    page = Path("sheet.html").read_text(encoding="utf-8")
    assert "<b>frugal</b>" in page and "Not in the text: glacier" in page


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score in.csv -o texts/../in.csv", "one of the inputs"),
        ("pick in.csv texts -o in.csv", "one of the inputs"),
        ("score in.csv -o old.xlsx", "ends in .csv"),
        ("score in.csv -o old.csv --scorer worst", "Unknown scorer"),
        ("score words.txt -o old.csv", "Not found: word, context"),
        ("score none.csv -o old.csv", "Cannot read none.csv"),
        ("pick words.txt none.txt -o old.csv", "none.txt does not exist"),
        ("pick words.txt texts book.pdf -o old.csv", "Cannot read book.pdf: it may be damaged"),
        ("pick words.txt texts -o old.csv --max-words 2", "at least 4 words"),
        ("sheet in.csv -o old.csv", "ends in .html or .apkg"),
        ("pick words.txt plain.txt -o old.csv", "No context was found for any word"),
        ("pick words.txt texts -o new.html --max-words 4", "in over 4 words"),
        ("preteach plain.txt -o old.csv", "No hard word was found"),
        ("preteach texts -o in.csv --known in.csv", "one of the inputs"),
        ("preteach texts -o old.csv --count 0", "from 1 to"),
        ("pick words.txt texts -o old.csv --per-word 0", "from 1 to 100"),
    ],
)
def test_a_failure_names_its_cause_and_changes_no_file(command, cause, capsys):
    Path("old.csv").write_text("earlier work")
    Path("plain.txt").write_text("We all went home at the end of the day.")
    Path("book.pdf").write_text("%PDF-1.4")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_a_reader_that_stops_early_brings_no_error():
    code = "from ctxinfo_lib.cli import main; main()"
    command = [sys.executable, "-c", code, "verify", "datasets", "--rows", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_help_loads_no_heavy_library():
    code = "import sys, ctxinfo_lib.cli as c; c._parser(); print({'torch', 'gensim'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("model", ["function", "bert_att", "best", "fast"])
def test_a_scorer_of_your_own_serves_every_command(encoder, recipes, capsys, model):
    """A function has no levels or clues, the paper's model has weights, and the others lack `support`."""
    scorer = "mine.py:score" if model == "function" else "mine.safetensors"
    if model == "function":
        Path("mine.py").write_text("def score(contexts, words):\n    return list(map(len, contexts))\n")
    elif model == "bert_att":
        train_scorer("demo", encoder=encoder, epochs=1).save(scorer)
    else:
        recipes[model].networks().save(scorer)
    assert main(["score", "in.csv", "-o", "scored.csv", "--scorer", scorer]) == 0
    for out in ("picks.csv", "sheet.html", "deck.apkg"):
        assert main(["pick", "words.txt", "texts", "-o", out, "--scorer", scorer]) == 0
    header, *rows = rows_of("picks.csv")
    assert header[3:-4] == rows_of("scored.csv")[0][2:-1] and "support" not in header
    assert ("weights" in header) == (model == "bert_att")
    assert main(["sheet", "picks.csv", "-o", "again.html"]) == 0
    assert f"Used {len(rows)} contexts" in capsys.readouterr().out


def test_an_unscreened_sheet_by_fast_loads_no_torch():
    code = "import sys; from ctxinfo_lib.cli import main; sys.exit(main() or 'torch' in sys.modules)"
    command = ["pick", "words.txt", "texts", "-o", "sheet.html", "--scorer", "fast", "--allow-unsuitable"]
    assert subprocess.run([sys.executable, "-c", code, *command]).returncode == 0
