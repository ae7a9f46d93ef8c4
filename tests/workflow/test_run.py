import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxinfo_lib import UserError
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.cache import cached_folder
from ctxinfo_lib.workflow.parallel import Workers
from ctxinfo_lib.workflow.tables import Condition, as_frame, is_intact, read_table, save_rows, stamp

GRID = [{"n": n} for n in range(3)]
CONDITIONS = [Condition(labels, {**labels, "version": 1}) for labels in GRID]
TABLE = layout.RESULTS / "t.csv"


@pytest.fixture
def values(new_run, cells):
    """The code is always the same, and `value` tells which run computed a row."""

    def rows(value, folder="run", grid=GRID, settings=None, **reuse):
        compute = cells("def compute(n):\n    yield {'value': value}", value=value)
        return new_run(folder, **reuse).rows("t", grid, compute, settings or {})["value"].tolist()

    rows("published", "published", GRID[:1])
    return rows


def test_only_missing_rows_are_computed_and_fresh_ignores_published_ones(tmp_path, values, capsys):
    before = (tmp_path / "published" / TABLE).read_bytes()
    assert values("first") == ["published", "first", "first"]
    assert "t: computing 2 of 3 conditions" in capsys.readouterr().err
    assert values("second", fresh=True) == ["second", "first", "first"]
    assert values("third", fresh=True) == ["second", "first", "first"]
    assert values("null", grid=GRID[:1], settings={"size": 2}) == ["null"]
    assert (tmp_path / "published" / TABLE).read_bytes() == before


def test_rows_carry_their_processor_time_with_a_share_of_what_was_built(new_run, cells, monkeypatch):
    spent = [100]
    monkeypatch.setattr("ctxinfo_lib.workflow.run._processor_seconds", lambda: sum(spent))
    monkeypatch.setattr("time.process_time", lambda: 0)
    compute = cells("def compute(n):\n    spend(n)\n    yield {'value': n}", spend=spent.append)

    def seconds(folder, grid):
        run = new_run(folder)
        run.rows("t", grid, compute, {}, lambda _: run.build("model", {"one": lambda: spent.append(10)}))
        return sorted(run.record.seconds.values())

    assert seconds("published", GRID[:2]) == [0 + 5, 1 + 5]
    assert seconds("run", GRID[1:]) == seconds("run", GRID[1:]) == [1 + 5, 2 + 10]


def test_an_edited_row_is_not_used(tmp_path, values):
    path = tmp_path / "published" / TABLE
    path.write_text(path.read_text().replace("published", "flattering"))
    with pytest.raises(UserError, match="were edited"):
        values("new")


def test_a_killed_run_loses_only_the_row_in_flight(tmp_path, new_run, cells):
    cell = "def compute(n):\n    time.sleep(wait * (n == 2))\n    yield {'value': wait}"
    code = f"""
import pathlib, time
from ctxinfo_lib.workflow.run import Record, Reuse, Run, Workers
In, wait = [{cell!r}], 600
exec(In[0])
run = Run("nb", pathlib.Path({str(tmp_path / "run")!r}), Record("demo", {{}}, {{}}), Reuse(True), Workers(1))
run.rows("t", {GRID!r}, compute, {{}})
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as process:
        while len(read_table(tmp_path / "run" / TABLE)) < 2 and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=60)  # the pipe closes only when the worker has gone too
    assert new_run().rows("t", GRID, cells(cell, time=time, wait=0), {})["value"].tolist() == [600, 600, 0]


def test_a_dead_worker_is_reported(new_run, cells):
    with pytest.raises(UserError, match="worker process died"):
        new_run(workers=Workers(1)).rows("t", GRID, cells("import os\ndef compute(n): os._exit(1)"), {})


def test_workers_serve_several_tables_but_a_benchmark_gets_a_new_process(new_run, cells):
    run = new_run(workers=Workers(1))
    compute = cells("import os\ndef compute(n): yield {'process': os.getpid()}")
    first, second, benchmark = (
        set(run.rows(table, GRID[:2], compute, {}, alone=table == "c")["process"]) for table in "abc"
    )
    assert first == second and len(first | benchmark) == 3


def test_workers_start_again_after_they_have_gone_idle_or_failed(monkeypatch):
    monkeypatch.setattr("ctxinfo_lib.workflow.parallel._IDLE", 0.2)
    workers = Workers(1)
    ((_, first),) = workers.map(lambda _: os.getpid(), [0])
    while psutil.pid_exists(first):
        time.sleep(0.1)
    with pytest.raises(ZeroDivisionError):
        list(workers.map(lambda n: 1 / n, [0]))
    assert list(workers.map(abs, [-2])) == [(-2, 2)]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from("ab"), st.text('x,"\n é', max_size=4))))
def test_saving_conditions_one_by_one_keeps_the_last_of_each(tmp_path_factory, saves):
    path, expected = tmp_path_factory.mktemp("table") / "t.csv", {}
    for number, column, value in saves:
        key = CONDITIONS[number].key
        expected.pop(key, None)
        expected[key] = stamp(CONDITIONS[number], [{column: value}] * 2)
        save_rows(path, {key: expected[key]})

    def filled(groups):
        return [{name: cell for name, cell in row.items() if cell} for own in groups.values() for row in own]

    assert filled(read_table(path)) == filled(expected)


def test_new_columns_leave_old_rows_intact(tmp_path):
    for condition, result in zip(
        CONDITIONS, [{"a": float("nan")}, {"b": 'x,"y"\n'}, {"c": [1, 2]}], strict=True
    ):
        save_rows(tmp_path / "t.csv", {condition.key: stamp(condition, [result] * 12)})
    groups = read_table(tmp_path / "t.csv")
    assert all(map(is_intact, groups.values()))
    assert not is_intact(groups[CONDITIONS[0].key][1:])
    assert as_frame(groups)["b"][12] == 'x,"y"\n'


def test_format_1_opens_and_a_later_format_is_refused(tmp_path):
    stored = "n,value,key,format,checksum,config\n"
    stored += '0,0.5,801a24b3085ea84a-r0,1,c7f01b4cf,"{""n"":0,""version"":1}"\n'
    (tmp_path / "t.csv").write_text(stored)
    assert is_intact(read_table(tmp_path / "t.csv")[CONDITIONS[0].key])
    (tmp_path / "t.csv").write_text(stored.replace("r0,1", "r0,2"))
    with pytest.raises(UserError, match="format '2'"):
        read_table(tmp_path / "t.csv")


def test_a_failed_build_is_not_cached():
    def fail(folder):
        (folder / "half").touch()
        raise RuntimeError

    with pytest.raises(RuntimeError):
        cached_folder("test", "config", fail)
    folder = cached_folder("test", "config", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert cached_folder("test", "config", fail) == folder
