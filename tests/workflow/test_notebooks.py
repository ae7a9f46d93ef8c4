import json

import pytest

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import notebooks

WANTED = {"first": {"seed": 1}, "second": {"seed": 2}}


@pytest.mark.parametrize(("at_once", "added"), [(1, {}), (2, {"workers": 1})])
def test_each_notebook_runs_with_its_own_parameters(tmp_path, monkeypatch, at_once, added):
    monkeypatch.setattr(
        notebooks, "execute", lambda name, folder, given: (folder / name).write_text(json.dumps(given))
    )
    notebooks.execute_all(WANTED, tmp_path, at_once)
    found = {path.name: json.loads(path.read_text()) for path in tmp_path.iterdir()}
    assert found == {"first": {"seed": 1} | added, "second": {"seed": 2} | added}


@pytest.mark.parametrize("at_once", [1, 2])
def test_a_notebooks_error_reaches_the_user(tmp_path, monkeypatch, at_once):
    def fail(name, folder, given):
        raise UserError("no such corpus")

    monkeypatch.setattr(notebooks, "execute", fail)
    with pytest.raises(UserError, match="no such corpus"):
        notebooks.execute_all(WANTED, tmp_path, at_once)
