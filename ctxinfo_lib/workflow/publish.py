"""Copy a run's notebooks and rows into the checkout. Nothing else writes to tracked files."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from ctxinfo_lib import __version__
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import layout, notebooks
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.tables import Groups, checksum_of, read_table, write_table

# The record of a run that is still going. It keeps that run's rows beside those of the published chapter.
_UNFINISHED = ".unfinished"


@dataclass(frozen=True)
class Allowed:
    """What `publish` does only if it is told to."""

    own_text: bool = False
    smaller: bool = False
    restamp: bool = False


def _conditions(record: Record) -> int:
    return sum(len(keys) for table, keys in record.asked.items() if table != "claims")


def _check(name: str, run: Record, published: Record | None, allowed: Allowed) -> None:
    if run.versions["ctxinfo"] != __version__:
        raise UserError(f"{name} was run by ctxinfo {run.versions['ctxinfo']}. Run it again first.")
    if run.own_text and not allowed.own_text:
        raise UserError(
            f"{name} ran with your own {' and '.join(run.own_text)}, which its page and rows may quote. "
            "Nothing was published. To make them public, pass --allow-own-text."
        )
    if published and not allowed.smaller:
        if layout.PROFILES.index(run.size) < layout.PROFILES.index(published.size):
            raise UserError(
                f"{name} ran with the profile {run.profile}, which is smaller than the published "
                f"{published.profile}. Nothing was published. To replace it, pass --allow-smaller."
            )
        if run.signature and _conditions(run) < _conditions(published):
            raise UserError(
                f"{name} has {_conditions(run):,} conditions, and the published chapter has "
                f"{_conditions(published):,}. Nothing was published. To replace it, pass --allow-smaller."
            )
    if run.kept and not allowed.restamp:
        raise UserError(
            f"{name} kept rows that other code made. Nothing was published. Run it with --recompute, or "
            "show that they still hold with `make restamp`."
        )


def _check_kept(name: str, run: Record, published: Iterable[Groups]) -> None:
    """The pinned rows vouch only for what the last published code made."""
    known = {checksum_of(rows) for groups in published for rows in groups.values()}
    if not all(known.issuperset(checksums) for checksums in run.kept.values()):
        raise UserError(
            f"{name} kept rows that other code made, and that are not the published ones. Nothing was "
            "published. Run it with --recompute, or in a new folder."
        )


def _finished_notebook(folder: Path, checkout: Path, name: str, record: Record) -> NotebookNode | None:
    path = layout.notebook_path(folder, name)
    if not record.signature or not path.exists():
        return None
    notebook = notebooks.read(path)
    if (notebooks.run_of(notebook) or {}).get("signature") != record.signature:
        raise UserError(
            f"{path} is not from the run that last wrote rows to {folder}, so the chapter would not match "
            f"its tables. Run `ctxinfo run {name}` there again, with the parameters that you mean to publish."
        )
    current = notebooks.read(layout.notebook_path(checkout, name))
    if [cell.source for cell in notebooks.strip(notebook).cells] != [cell.source for cell in current.cells]:
        raise UserError(f"{name} was edited after this run, and publishing would undo that. Run it again.")
    notebook.metadata[notebooks.RAN_CODE] = notebooks.code_digest(notebook)
    return notebook


def _for_the_public(record: Record) -> Record:
    """Without this machine's folders. Kept rows, if they were allowed, now stand for the run's code."""
    parameters = {
        name: Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
        for name, value in record.parameters.items()
    }
    vouched = {
        code: sorted({*record.vouched.get(code, []), *record.kept.get(code, [])})
        for code in sorted(record.vouched | record.kept)
    }
    shown = {checksum for checksums in vouched.values() for checksum in checksums}
    seconds = {checksum: record.seconds[checksum] for checksum in sorted(shown & record.seconds.keys())}
    return replace(record, parameters=parameters, vouched=vouched, computed={}, kept={}, seconds=seconds)


def _sound_rows(folder: Path, record: Record, table: str) -> Groups:
    """A run that has not finished may still hold rows that it is about to replace."""
    sound = {checksum for checksums in record.vouched.values() for checksum in checksums}
    rows = record.rows(folder, table)
    return {key: own for key, own in rows.items() if table == "claims" or checksum_of(own) in sound}


def publish(folder: Path, allowed: Allowed) -> list[str]:
    """Publish every notebook that ran in `folder`, and say what was done. Checks come before any write."""
    checkout = layout.checkout()
    if checkout is None:
        raise UserError("publish writes to a checkout of ctxinfo: run it inside one.")
    runs = Record.all_in(folder)
    if not runs or not layout.is_run_folder(folder):
        raise UserError(f"{folder} is not a run folder. `ctxinfo run` makes one.")

    records = Record.all_in(checkout)
    tables = {path.stem: read_table(path) for path in (checkout / layout.RESULTS).glob("*.csv")}
    finished, report = {}, []
    for name, run in runs.items():
        _check(name, run, records.get(name), allowed)
        _check_kept(name, run, tables.values())
        record = _for_the_public(run)
        rows = {table: _sound_rows(folder, record, table) for table in record.asked}
        is_whole = all(len(rows[table]) == len(keys) for table, keys in record.asked.items())
        if is_whole and (notebook := _finished_notebook(folder, checkout, name, record)):
            finished[name], records[name] = notebook, record
            records.pop(name + _UNFINISHED, None)
            report.append(f"{name}: published, {record.profile} profile")
            for table, groups in rows.items():
                tables[table] = tables.get(table, {}) | groups
        else:
            records[name + _UNFINISHED] = replace(record, signature="")
            report.append(f"{name}: not finished, so only its new rows so far are published")
            for table, groups in rows.items():  # the published chapter still shows the old ones
                tables[table] = groups | tables.get(table, {})

    for table, groups in tables.items():
        asked = [key for record in records.values() for key in record.asked.get(table, [])]
        if used := {key: groups[key] for key in asked if key in groups}:
            write_table(layout.table_path(checkout, table), used)
        else:
            layout.table_path(checkout, table).unlink(missing_ok=True)
    for name, record in records.items():
        record.write(checkout, name)
    for name, notebook in finished.items():
        Record.path(checkout, name + _UNFINISHED).unlink(missing_ok=True)
        notebooks.write(layout.notebook_path(checkout, name), notebook)
    return report
