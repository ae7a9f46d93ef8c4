"""Read notebooks, execute them with papermill, and strip what belongs to one machine or moment."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.files import digest, keep_edited, write_text

if TYPE_CHECKING:  # nbformat takes seconds to import, and a worker never needs it
    from nbformat import NotebookNode

# Importing torch or Sphinx makes millions of lasting objects, which Python would keep searching for garbage.
# And nbformat would spend two seconds on an optional grammar of web addresses, which no notebook uses.
QUICK_START = "import gc, sys; gc.set_threshold(100_000); sys.modules['rfc3987_syntax'] = None"
INJECTED = "injected-parameters"
RUN = "ctxinfo_run"  # in the metadata of a chapter's first and last outputs: the run that gave them
RAN_CODE = "ctxinfo_code"  # in a published notebook's metadata: the digest of the code that gave its outputs
_AS_WRITTEN = "ctxinfo_cells"  # in that of a run's notebook: the digest of its cells, which shows an edit
_FOLDED = {"hide-input", "remove-input"}
_PARAMETER = re.compile(r"^(\w+) = .*?(?:  # (.+))?$", re.MULTILINE)


def read(path: Path) -> NotebookNode:
    import nbformat

    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read the notebook {path}: {error}") from None


def write(path: Path, notebook: NotebookNode) -> None:
    import nbformat

    write_text(path, nbformat.writes(notebook) + "\n")


def is_finished(notebook: NotebookNode) -> bool:
    """Every cell with code in it ran, and none failed."""
    return all(
        cell.execution_count is not None
        and cell.metadata.get("papermill", {}).get("status", "completed") == "completed"
        and all(output.output_type != "error" for output in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.source.strip()
    )


def run_of(notebook: NotebookNode) -> dict[str, str] | None:
    """What the last output says of its run. None unless one run gave all the outputs."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    runs = [output["metadata"][RUN] for output in outputs if RUN in output.get("metadata", {})]
    if len(runs) == 2 and runs[0].get("id") == runs[1].get("id") and is_finished(notebook):
        return runs[1]
    return None


def parameters_of(notebook: NotebookNode) -> dict[str, str]:
    """The names in its parameters cell, each with its comment."""
    (source,) = [cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return dict(_PARAMETER.findall(source))


def _names_passed_to(function: str, notebook: NotebookNode) -> list[str]:
    return re.findall(re.escape(function) + r'\(\s*"(\w+)"', "".join(cell.source for cell in notebook.cells))


def tables_of(notebook: NotebookNode) -> list[str]:
    return _names_passed_to("run.rows", notebook)


def grids_of(notebook: NotebookNode) -> list[str]:
    return _names_passed_to("p.grid", notebook)


def code_digest(notebook: NotebookNode) -> str:
    return digest([cell.source for cell in notebook.cells if cell.cell_type == "code"])


def strip(notebook: NotebookNode) -> NotebookNode:
    """Remove injected parameters, progress bars, timestamps and paths, in place."""
    notebook.cells = [cell for cell in notebook.cells if INJECTED not in cell.metadata.get("tags", [])]
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
    } | {name: value for name, value in notebook.metadata.items() if name == RAN_CODE}
    for cell in notebook.cells:
        cell.metadata = {name: cell.metadata[name] for name in ("tags", "mystnb") if cell.metadata.get(name)}
        tags = cell.metadata.get("tags", [])
        if _FOLDED.intersection(tags) and "parameters" not in tags:
            cell.metadata["jupyter"] = {"source_hidden": True}
    for count, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), start=1):
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for counted in (cell, *cell.outputs):
            if counted.get("execution_count"):
                counted.execution_count = count
        for output in cell.outputs:
            if run := output.get("metadata", {}).get(RUN):
                output.metadata[RUN] = {"signature": run["signature"]}
    return notebook


def write_for_a_run(path: Path, notebook: NotebookNode) -> None:
    notebook.metadata[_AS_WRITTEN] = digest([cell.source for cell in notebook.cells])
    write(path, notebook)


def _is_as_a_run_wrote_it(path: Path) -> bool:
    try:
        notebook = read(path)
    except UserError:
        return False
    return notebook.metadata.get(_AS_WRITTEN) == digest([cell.source for cell in notebook.cells])


def make_room(folder: Path, names: Iterable[str]) -> None:
    """Refuse to replace someone's own notebook. One that was edited in a run folder is kept beside it."""
    for name in names:
        path = layout.notebook_path(folder, name)
        if not path.exists() or _is_as_a_run_wrote_it(path):
            continue
        if not (folder / layout.RECORDS / f"{name}.json").exists():
            raise UserError(f"out: a run would overwrite {path}. Name another folder.")
        keep_edited(path)


@contextmanager
def _own_kernel(environment: Mapping[str, str]) -> Iterator[None]:
    """Make `python3` mean this interpreter, whatever kernels the user has installed."""
    python = [sys.executable, "-W", "ignore:IProgress not found"]  # no widget could be shown anyway
    launch = f"{QUICK_START}; from ipykernel import kernelapp; kernelapp.launch_new_instance()"
    spec = {
        # A kernel is interrupted as it is shut down, and may log that as an error.
        "argv": [*python, "-c", launch, "-f", "{connection_file}", "--log-level=CRITICAL"],
        "display_name": "Python 3",
        "language": "python",
        "env": {name: value.replace("$", "$$") for name, value in environment.items()},
    }
    earlier = os.environ.get("JUPYTER_PATH", "")
    with tempfile.TemporaryDirectory() as folder:
        write_text(Path(folder) / "kernels/python3/kernel.json", json.dumps(spec))
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, earlier]))
        try:
            yield
        finally:
            os.environ["JUPYTER_PATH"] = earlier


def _literal(path: Path) -> str:
    """papermill takes a path for a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def execute(
    name: str, folder: Path, parameters: Mapping[str, Any], environment: Mapping[str, str] | None = None
) -> None:
    """Run a notebook into a run folder. Its progress bars go to the terminal."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    output = layout.notebook_path(folder, name)
    with tempfile.TemporaryDirectory() as scratch, _own_kernel(environment or {}):
        executed = Path(scratch) / output.name
        try:
            papermill.execute_notebook(
                _literal(layout.notebook_path(layout.sources(), name)),
                _literal(executed),
                {**parameters, "out": str(folder)},
                kernel_name="python3",
                progress_bar=False,
                stderr_file=sys.stderr,
                start_timeout=300,
                request_save_on_cell_execute=False,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == UserError.__name__:
                raise UserError(error.evalue) from None
            if layout.is_run_folder(folder):
                write_for_a_run(output, read(executed))
            raise UserError(f"{name} failed with {error.ename}: {error.evalue}\nSee {output}.") from None
        except DeadKernelError:
            raise UserError(f"The kernel of {name} died. Finished rows are saved: run again.") from None
        notebook = read(executed)
    if not is_finished(notebook):  # papermill returns quietly after Ctrl-C
        raise KeyboardInterrupt
    write_for_a_run(output, strip(notebook))


def execute_all(parameters: Mapping[str, Mapping[str, Any]], folder: Path, at_once: int = 1) -> None:
    """Run these notebooks, each with its own parameters. Several at once get one worker each."""
    from ctxinfo_lib.workflow.parallel import Workers

    def one(name: str) -> None:
        print(f"Running {name}", flush=True)
        execute(name, folder, {**parameters[name], "workers": 1} if at_once > 1 else parameters[name])

    if at_once == 1:
        for name in parameters:
            one(name)
        return
    workers = Workers(at_once)
    list(workers.map(one, list(parameters)))
    workers.stop()
