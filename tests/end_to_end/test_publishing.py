"""Run, build, publish and verify, in a scratch checkout with nothing published."""

import json
import shutil
from dataclasses import replace

import nbformat
import papermill
import pytest
from conftest import ROOT

from ctxinfo_lib.cli import main
from ctxinfo_lib.data.rated import DEMO_FILE
from ctxinfo_lib.workflow import book, layout, notebooks
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.tables import Condition, read_table, save_rows, stamp

NAME = "01_datasets"
NOTEBOOK, TABLE = f"notebooks/{NAME}.ipynb", "book/results/datasets.csv"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def tracked(checkout):
    return files(checkout / "book") | files(checkout / "notebooks")


def page(folder, name):
    return (folder / f"_build/html/{name}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name in ("notebooks", "book"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("results"))
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, root)
    for folder in ("ctxinfo_lib", "runs/demo/_build", "runs/demo/notebooks"):
        (root / folder).mkdir(parents=True)
    (root / "runs/demo/_build/thesis.pdf").write_text("mine")
    (root / "runs/demo/notebooks/mine.ipynb").write_text("mine")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert main(["run", "01", "--profile", "demo", "-p", "seed", "3"]) == 0
    return root


@pytest.fixture
def checkout(ran, tmp_path, monkeypatch):
    root = shutil.copytree(ran, tmp_path / "checkout", ignore=shutil.ignore_patterns("_build"))
    monkeypatch.chdir(root)
    return root


def test_every_demo_page_says_so_and_chapters_not_run_show_no_results(ran):
    pages = [
        path
        for folder in ("book", "notebooks")
        for path in (ran / "runs/demo/_build/html" / folder).rglob("*.html")
    ]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    assert len(texts) >= 9 and all("Its numbers are not findings" in text for text in texts)
    assert sum("did not finish this chapter" in text for text in texts) == len(layout.notebook_names()) - 1
    assert "A finding is left out here" in page(ran / "runs/demo", "book/index")
    assert "The conclusions are left out" in page(ran / "runs/demo", f"notebooks/{NAME}")
    assert not (ran / "book/results").exists()


def test_a_run_leaves_other_files_in_its_folder_alone(ran):
    for name in ("_build/thesis.pdf", "notebooks/mine.ipynb"):
        assert (ran / "runs/demo" / name).read_text() == "mine"


@pytest.mark.parametrize("name", [NOTEBOOK, "_config.yml", "book/notes.md", "_build/html/index.html"])
def test_a_run_that_would_replace_someones_file_is_refused(tmp_path, capsys, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert main(["run", "01", "--profile", "demo", "--out", str(tmp_path)]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert files(tmp_path) == {tmp_path / name: b"mine"}


def test_what_was_edited_in_a_run_folder_is_kept(checkout):
    folder = checkout / "runs/demo"
    notebook = notebooks.read(folder / NOTEBOOK)
    notebook.cells.append(nbformat.v4.new_markdown_cell("My notes"))
    notebooks.write(folder / NOTEBOOK, notebook)
    (folder / "book/index.md").write_text("My notes")
    for _ in range(2):
        notebooks.make_room(folder, [NAME])
        book.furnish(folder)
    assert sum(b"My notes" in content for content in files(folder).values()) == 2
    assert (folder / "book/index.md").read_bytes() == (checkout / "book/index.md").read_bytes()


def test_papermill_into_a_run_folder_leads_to_a_book(checkout):
    (checkout / "mine/notebooks").mkdir(parents=True)
    papermill.execute_notebook(NOTEBOOK, f"mine/{NOTEBOOK}", {"profile": "demo", "out": "mine"})
    book.build(checkout / "mine")
    assert "Profile: demo, seed 0" in page(checkout / "mine", f"notebooks/{NAME}")


def test_an_output_saved_over_its_notebook_is_built_without_the_old_conclusions(checkout):
    shutil.copytree(ROOT / "book/results", checkout / "book/results")
    papermill.execute_notebook(NOTEBOOK, NOTEBOOK, {"profile": "demo"})
    book.build(checkout)
    chapter = page(checkout, f"notebooks/{NAME}")
    assert "Profile: demo, seed 0" in chapter and "The conclusions are left out" in chapter
    offered = [path.read_bytes() for path in (checkout / "_build/html").glob("_downloads/*/datasets.csv")]
    assert offered == [(checkout / "runs/demo" / TABLE).read_bytes()]
    verdicts = page(checkout, "book/reproduces")
    assert "not tested" in verdicts.partition('id="claim-reliable"')[2].partition("</div>")[0]


def test_publish_refuses_own_text_unless_it_is_told(checkout, capsys):
    shutil.copy(DEMO_FILE, checkout / "private.csv")
    notebooks.execute(NAME, checkout / "runs/own", {"profile": "demo", "table": "private.csv"})
    before = tracked(checkout)
    assert main(["publish", "runs/own"]) == 1
    assert "your own table" in capsys.readouterr().err and tracked(checkout) == before
    assert main(["publish", "runs/own", "--allow-own-text"]) == 0
    assert not any(str(checkout).encode() in content for content in tracked(checkout).values())


@pytest.mark.parametrize(
    "larger", [{"profile": "full", "size": "full"}, {"asked": {"datasets": ["a", "b", "c"]}}]
)
def test_publish_refuses_a_smaller_run_unless_it_is_told(checkout, capsys, larger):
    replace(Record.read(checkout / "runs/demo", NAME), **larger).write(checkout, NAME)
    before = tracked(checkout)
    assert main(["publish", "runs/demo"]) == 1
    assert "Nothing was published" in capsys.readouterr().err and tracked(checkout) == before
    assert main(["publish", "runs/demo", "--allow-smaller"]) == 0


def test_rows_of_other_code_are_shown_under_a_notice_and_are_not_published_as_current(checkout, capsys):
    original = shutil.copytree(checkout / "runs/demo", checkout / "runs/original")
    path = checkout / NOTEBOOK
    path.write_bytes(path.read_bytes().replace(b"label.std()", b"label.var()"))
    assert main(["run", "01", "--profile", "demo", "-p", "seed", "3", "--keep-rows"]) == 0
    assert "made by other code" in page(checkout / "runs/demo", f"notebooks/{NAME}")
    before = tracked(checkout)
    assert main(["publish", "runs/demo"]) == 1
    assert "kept rows that other code made" in capsys.readouterr().err and tracked(checkout) == before
    assert main(["publish", "runs/demo", "--restamp"]) == 1
    assert "not the published ones" in capsys.readouterr().err and tracked(checkout) == before

    shutil.copytree(original / layout.RESULTS, checkout / layout.RESULTS)
    stamps = Record.read(checkout, NAME).vouched
    assert main(["publish", "runs/demo", "--restamp"]) == 0
    restamped = Record.read(checkout, NAME).vouched
    assert restamped != stamps and list(restamped.values()) == list(stamps.values())


def test_publish_strips_the_notebook_and_drops_rows_nobody_asked_for(checkout, ran):
    stale = Condition({"dataset": "old"}, {})
    for root in (checkout, checkout / "runs/demo"):
        save_rows(root / TABLE, {stale.key: stamp(stale, [{"n": 1}])})
    assert main(["publish", "runs/demo"]) == 0
    assert [rows[0]["dataset"] for rows in read_table(checkout / TABLE).values()] == ["demo"]
    text = (checkout / NOTEBOOK).read_text(encoding="utf-8")
    assert "Profile: demo, seed 3" in text
    assert [word for word in ("injected", "papermill", "stderr", "iopub", str(ran)) if word in text] == []


def test_publish_keeps_later_edits(checkout, capsys):
    path = checkout / NOTEBOOK
    path.write_bytes(path.read_bytes().replace(b"Best-worst scaling", b"My new heading"))
    assert main(["publish", "runs/demo"]) == 1
    assert "edited after this run" in capsys.readouterr().err
    assert b"My new heading" in path.read_bytes() and not (checkout / TABLE).exists()


def test_publish_refuses_a_chapter_beside_another_runs_rows(checkout, capsys):
    papermill.execute_notebook(NOTEBOOK, "other.ipynb", {"profile": "demo", "seed": 4}, progress_bar=False)
    assert main(["publish", "runs/demo"]) == 1
    assert "not from the run that last wrote rows" in capsys.readouterr().err
    assert not (checkout / TABLE).exists()


def test_an_unfinished_run_publishes_its_rows_alone(checkout):
    before = (checkout / NOTEBOOK).read_bytes()
    (checkout / "runs/demo" / NOTEBOOK).unlink()
    assert main(["publish", "runs/demo"]) == 0
    assert len(read_table(checkout / TABLE)) == 1 and (checkout / NOTEBOOK).read_bytes() == before


def test_verify_passes_true_rows_and_fails_edited_ones(checkout, capsys):
    assert main(["publish", "runs/demo"]) == main(["verify"]) == 0
    assert "1 recomputed rows agree" in capsys.readouterr().out
    ((key, (row,)),) = read_table(checkout / TABLE).items()

    save_rows(checkout / TABLE, {key: [row | {"label_sd": "0.9"}]})
    assert main(["verify", "datasets", "--rows", "0"]) == 1
    assert "were edited" in capsys.readouterr().err

    # With its checksum made good, only the recomputation can tell.
    results = {name: value for name, value in row.items() if name != "checksum"} | {"label_sd": "0.9"}
    save_rows(checkout / TABLE, {key: stamp(Condition({}, json.loads(row["config"])), [results])})
    assert main(["verify", "datasets.csv"]) == 1
    assert "label_sd is published as 0.9" in capsys.readouterr().err


def test_a_misspelt_parameter_fails_before_any_work(tmp_path):
    with pytest.raises(papermill.PapermillExecutionError, match="'sead'. Did you mean 'seed'?"):
        papermill.execute_notebook(ROOT / NOTEBOOK, None, {"out": str(tmp_path / "run"), "sead": 2})
    assert not (tmp_path / "run").exists()
