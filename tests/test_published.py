"""The committed notebooks, tables and manual agree with one another."""

import ast
import re

import pandas as pd
import pytest
from conftest import ROOT
from PIL import Image

from ctxinfo_lib.cli import main
from ctxinfo_lib.models.setup import PASSAGE_SCHEDULES
from ctxinfo_lib.parameters import defaults_of
from ctxinfo_lib.report import headline, pages
from ctxinfo_lib.scorers.saved import SHIPPED
from ctxinfo_lib.workflow import book, fingerprint, layout, notebooks
from ctxinfo_lib.workflow.files import file_sha256


@pytest.mark.parametrize("name", layout.notebook_names(ROOT))
def test_notebook_is_executed_stripped_and_documented(name):
    path = layout.notebook_path(ROOT, name)
    notebook = notebooks.read(path)
    assert notebooks.strip(notebooks.read(path)) == notebook
    assert notebook.metadata[notebooks.RAN_CODE] == notebooks.code_digest(notebook), "edited after it ran"
    (cell,) = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    shown = {line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(cell.source).body}
    assert shown == defaults_of(name)
    assert all(notebooks.parameters_of(notebook).values()), "a parameter has no comment"


@pytest.mark.parametrize("name", layout.notebook_names(ROOT))
def test_chapter_shows_its_conclusions_and_its_rows_hold_for_todays_code(name):
    record = book.chapters(ROOT)[name].record
    assert (record.profile, record.concluded, record.kept, record.own_text) == ("full", True, {}, [])
    assert record.vouched and all(map(fingerprint.has_todays_library, record.vouched)), "run `make restamp`"


def test_cells_that_are_hidden_compute_no_rows_and_hold_less_code_than_the_others():
    lines = {True: 0, False: 0}
    for name in layout.notebook_names(ROOT):
        for cell in notebooks.read(layout.notebook_path(ROOT, name)).cells:
            if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", []):
                is_hidden = "jupyter" in cell.metadata
                lines[is_hidden] += len(cell.source.splitlines())
                assert not (is_hidden and re.search(r"run\.(rows|claim)\(", cell.source)), name
    assert lines[True] < lines[False]


def test_published_rows_match_their_checksums(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main(["verify", "--rows", "0"]) == 0


def test_the_first_page_has_every_finding_and_the_readme_quotes_it(tmp_path):
    chapters = book.chapters(ROOT)
    readme, first = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "book/index.md"))
    assert pages.unsupported(readme, chapters) == pages.unsupported(first, chapters) == {}
    for finding in headline.FINDINGS:
        name = f"{finding.__name__}.png"
        numbers = headline.draw(chapters, tmp_path / name, finding)
        assert numbers and f"/_build/findings/{name}" in first
        for quoted, number in numbers.items():
            first = first.replace(f"{{{{ {quoted} }}}}", number)
    answers = re.findall(r"^<!-- assumes .+\n(.+)", readme, re.MULTILINE)
    assert answers and [answer for answer in answers if f"**{answer}**" not in first] == []
    images = ROOT / "book/results/headline.png", tmp_path / f"{headline.IN_THE_README.__name__}.png"
    published, drawn = (Image.open(path).info["Comment"] for path in images)
    assert published == drawn


def test_shipped_scorers_are_those_of_the_model_card():
    rows = pd.read_csv(ROOT / "book/results/scorer_checks.csv").query("check == 'shipped'")
    assert sorted(rows["model"]) == ["best", "best-1", "best-large", "fast", "fast-1"]
    for row in rows.itertuples():
        assert row.largest < 1e-4
        assert file_sha256(SHIPPED / f"{row.model}.safetensors")[:16] in row.config


def test_the_passages_schedules_are_those_that_did_best_on_dev():
    rows = pd.read_csv(ROOT / "book/results/tuning.csv")
    lowest = rows.loc[rows.groupby("model")["rmse"].idxmin()]
    assert {row.model: (row.rate, row.epoch) for row in lowest.itertuples()} == PASSAGE_SCHEDULES
