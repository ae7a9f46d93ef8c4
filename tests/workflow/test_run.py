import os
import signal
import subprocess
import sys
import time

import pytest

from ctxinfo_lib import UserError
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.cache import cached_folder
from ctxinfo_lib.workflow.run import Run
from ctxinfo_lib.workflow.tables import Condition, as_frame, is_intact, read_table, save_rows, stamp

CONDITIONS = [Condition({"n": n}, {"version": 1}) for n in range(3)]
TABLE = layout.RESULTS / "t.csv"


def rows(folder, value, fresh=False, conditions=CONDITIONS):
    run = Run("nb", folder, "demo", {}, fresh, 1)
    return run.rows("t", conditions, lambda condition: [{"value": value}])["value"].tolist()


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "sources", lambda: tmp_path / "checkout")
    path = tmp_path / "checkout" / TABLE
    save_rows(path, {CONDITIONS[0].key: stamp(CONDITIONS[0], [{"value": "published"}])})
    return path


def test_only_missing_rows_are_computed_and_fresh_ignores_published_ones(tmp_path, published):
    before = published.read_bytes()
    assert rows(tmp_path, "first") == ["published", "first", "first"]
    assert rows(tmp_path, "second", fresh=True) == ["second", "first", "first"]
    assert rows(tmp_path, "third", fresh=True) == ["second", "first", "first"]
    assert rows(tmp_path, "null", conditions=[Condition({"n": 0}, {"version": 2})]) == ["null"]
    assert published.read_bytes() == before


def test_an_edited_row_is_not_used(tmp_path, published):
    published.write_text(published.read_text().replace("published", "flattering"))
    with pytest.raises(UserError, match="were edited"):
        rows(tmp_path, "new")


def test_a_killed_run_loses_only_the_row_in_flight(tmp_path):
    code = f"""
import pathlib, time
from ctxinfo_lib.workflow.run import Run, Condition
def compute(condition):
    time.sleep(600 * (condition["n"] == 2))
    yield {{"value": "before"}}
Run("nb", pathlib.Path({str(tmp_path)!r}), "demo", {{}}, True, 1).rows("t", {CONDITIONS!r}, compute)
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as process:
        while len(read_table(tmp_path / TABLE)) < 2 and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=60)  # the pipe closes only when the worker has gone too
    assert rows(tmp_path, "after") == ["before", "before", "after"]


def test_a_dead_worker_is_reported(tmp_path):
    with pytest.raises(UserError, match="worker process died"):
        Run("nb", tmp_path, "demo", {}, True, 1).rows("t", CONDITIONS, lambda condition: os._exit(1))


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
