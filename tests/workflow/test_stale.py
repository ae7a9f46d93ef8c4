"""Numbers belong to the code that made them."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from conftest import ROOT

from ctxinfo_lib import UserError
from ctxinfo_lib.workflow import fingerprint, layout, notebooks
from ctxinfo_lib.workflow.cache import cached_folder
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.tables import Condition, save_rows, stamp
from ctxinfo_lib.workflow.verify import agree, tolerance

GRID = [{"n": 1}]
TIMES = "def compute(n):\n    yield {'value': n * FACTOR}"

LEARN = '''
import sys
from pathlib import Path
from ctxinfo_lib import learn_vectors
from ctxinfo_lib.workflow.run import Record, Reuse, Run, Workers

In = ["""
def compute(word):
    studied = {word: ["The river runs past the town to the sea."]}
    vectors = learn_vectors(studied, "demo", dimensions=4, background_words=3000, epochs=2)
    yield {"value": vectors["the"][0]}
"""]
exec(In[0])
run = Run("nb", Path(sys.argv[1]), Record("demo", {}, {}), Reuse(fresh=True), Workers(1))
print(run.rows("t", [{"word": "river"}], compute, {})["value"][0])
'''


def test_an_edit_to_the_library_reaches_rows_and_caches_and_so_does_its_undoing(tmp_path):
    shutil.copytree(ROOT / "ctxinfo_lib", tmp_path / "ctxinfo_lib", ignore=shutil.ignore_patterns("weights"))
    path = tmp_path / "ctxinfo_lib/learning/background.py"
    source = path.read_text(encoding="utf-8")

    def number(window, folder):
        path.write_text(source.replace('"window": 5', f'"window": {window}'), encoding="utf-8")
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", LEARN, folder], cwd=tmp_path, env=environment)

    usual = number(5, "first")
    assert number(1, "second") != usual
    assert number(5, "second") == usual


def test_an_edit_to_a_cell_gives_new_rows_and_so_does_its_undoing(new_run, cells):
    def value(factor):
        return new_run().rows("t", GRID, cells(f"FACTOR = {factor}", TIMES), {})["value"][0]

    assert [value(2), value(3), value(2)] == [2, 3, 2]


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        (["FACTOR = 2"], ["FACTOR = (2)  # doubles", "unused = 1"], False),
        (["FACTOR = 2"], ["FACTOR = 3", "FACTOR = 2"], False),
        (["FACTOR = 2"], ["FACTOR = 2", "FACTOR += 1"], True),
        (["def f(): return 2", "FACTOR = f()"], ["def f(): return 3", "FACTOR = f()"], True),
        (["FACTOR = [2]"], ["FACTOR = [2]", "FACTOR.append(3)"], True),
        (["FACTOR = [2]"], ["FACTOR = [2]", "FACTOR[0] = 3"], True),
    ],
)
def test_a_fingerprint_covers_what_the_function_depends_on_and_no_more(cells, before, after, counts):
    first, second = (fingerprint.of_function(cells(*sources, TIMES)) for sources in (before, after))
    assert (first != second) == counts


def test_published_rows_of_other_code_stop_a_run_until_it_chooses(new_run, cells):
    new_run("published").rows("t", GRID, cells("FACTOR = 2", TIMES), {})
    edited = cells("FACTOR = 3", TIMES)
    with pytest.raises(UserError, match="--recompute .* --keep-rows"):
        new_run().rows("t", GRID, edited, {})

    keeping = new_run(keep_rows=True)
    assert keeping.rows("t", GRID, edited, {})["value"][0] == 2 and keeping.record.kept
    with pytest.raises(UserError, match="code has changed"):  # keeping them once did not vouch for them
        new_run().rows("t", GRID, edited, {})

    assert new_run(recompute=True).rows("t", GRID, edited, {})["value"][0] == 3
    later = new_run()
    assert later.rows("t", GRID, edited, {})["value"][0] == 3 and not later.record.kept


def test_recompute_reaches_two_tables_that_share_a_key(new_run, cells):
    def values(factor, **reuse):
        run, compute = new_run(**reuse), cells(TIMES, FACTOR=factor)  # a change that no fingerprint sees
        return [run.rows(table, GRID, compute, {})["value"][0] for table in "ab"]

    assert [values(2), values(3), values(3, recompute=True)] == [[2, 2], [2, 2], [3, 3]]


@pytest.mark.parametrize(
    "particular",
    [{"format": 1, "adopted": {"t": []}}, {"format": 2, "made_by": {}, "outdated": {}}, {"format": 3}],
)
def test_an_earlier_releases_run_folder_opens(tmp_path, new_run, cells, particular):
    stored = Condition({"scorer": "fast"}, {"scorer": "fast"})
    save_rows(layout.table_path(tmp_path / "run", "t"), {stored.key: stamp(stored, [{"value": "stored"}])})
    (tmp_path / "run" / layout.RECORDS).mkdir()
    record = {"profile": "demo", "parameters": {}, "versions": {}, "asked": {"t": [stored.key]}}
    Record.path(tmp_path / "run", "nb").write_text(json.dumps(record | particular))
    assert list(Record.read(tmp_path / "run", "nb").rows(tmp_path / "run", "t")) == [stored.key]

    compute = cells("def compute(scorer): yield {'value': 'again'}")
    kept = new_run(keep_rows=True).rows("t", [{"scorer": "fast-1"}], compute, {})
    assert kept.to_dict("records") == [{"scorer": "fast-1", "value": "stored"}]
    assert new_run().rows("t", [{"scorer": "fast-1"}], compute, {})["value"][0] == "again"


def through_the_cache(folder, value):
    return cached_folder("stale", str(folder), lambda new: (new / "v").write_text(value)) / "v"


@pytest.mark.parametrize("damage", [lambda path: path.write_text("who"), lambda path: path.unlink()])
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    damage(through_the_cache(tmp_path, "whole"))
    assert through_the_cache(tmp_path, "rebuilt").read_text() == "rebuilt"


def test_recompute_rebuilds_a_cache_once(tmp_path, new_run):
    through_the_cache(tmp_path, "old")
    new_run(recompute=True)
    assert [through_the_cache(tmp_path, value).read_text() for value in ("new", "newer")] == ["new", "new"]


@pytest.mark.parametrize(("recomputed", "agrees"), [("0.141", False), ("0.150", False), ("0.1547", True)])
def test_verify_would_see_the_headline_reversed(recomputed, agrees):
    assert agree("0.154", recomputed, *tolerance({"network_version": 1}, "rmse")) == agrees


def test_an_empty_cell_is_not_a_stopped_run():
    def finished(source):
        cells = [nbformat.v4.new_code_cell("1", execution_count=1), nbformat.v4.new_code_cell(source)]
        return notebooks.is_finished(nbformat.v4.new_notebook(cells=cells))

    assert finished(" \n") and not finished("2")
