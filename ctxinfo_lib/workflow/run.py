"""Give a notebook its rows: reuse those that hold for its code, and compute the rest."""

import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import fingerprint, keys, layout
from ctxinfo_lib.workflow.cache import REBUILD_VARIABLE
from ctxinfo_lib.workflow.files import write_text
from ctxinfo_lib.workflow.parallel import Workers, in_new_process
from ctxinfo_lib.workflow.record import Record, Stamps
from ctxinfo_lib.workflow.tables import (
    Condition,
    Groups,
    Labels,
    Row,
    as_frame,
    checksum_of,
    is_intact,
    read_table,
    save_rows,
    stamp,
    unedited,
)

# `verify` lists here the conditions that it removed. Any other gap means that the published rows are stale.
EXPECTED_VARIABLE = "_CTXINFO_EXPECTED"


@dataclass(frozen=True)
class Details:
    """Yielded beside a condition's rows, and kept in the run folder alone, since it may quote a data set."""

    table: pd.DataFrame


@dataclass(frozen=True)
class Reuse:
    """Which stored rows a run may use. By default, any that are known to hold for its code."""

    fresh: bool = False  # no published ones
    recompute: bool = False  # none, and no derived file either
    keep_rows: bool = False  # also those that other code made


Result = Labels | Details
Compute = Callable[..., Iterable[Result]]  # takes a condition's labels


def _processor_seconds() -> float:
    """Of this process, and of those that it started and that have ended, as a benchmark's have."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def _in_worker(library: str, mark: str, job: Callable[[Any], Any], item: Any) -> tuple[Any, float]:
    """The job's result, and the processor time that it took."""
    if fingerprint.of_whole_library() != library:
        raise UserError(
            "A worker has other code of ctxinfo than this notebook has. After editing the library, restart "
            "the kernel. On a cluster, install the same code everywhere."
        )
    os.environ[REBUILD_VARIABLE] = mark  # the worker may have served another run
    started = _processor_seconds()
    result = job(item)
    return result, _processor_seconds() - started


def _add(stamps: Stamps, code: str, checksums: Iterable[str]) -> None:
    if listed := sorted({*stamps.get(code, []), *checksums}):
        stamps[code] = listed


class Run:
    """One notebook's access to the result tables of a run folder."""

    def __init__(self, notebook: str, folder: Path, record: Record, reuse: Reuse, workers: Workers) -> None:
        self.notebook, self.folder, self.record = notebook, folder, record
        self._reuse, self._workers = reuse, workers
        self._built: set[tuple[str, Hashable]] = set()
        self._preparing = 0.0  # processor seconds, which the next conditions to be computed will share
        mark = os.environ[REBUILD_VARIABLE] = uuid.uuid4().hex if reuse.recompute else ""
        self._guarded = partial(_in_worker, fingerprint.of_whole_library(), mark)
        earlier = Record.read(folder, notebook)
        if earlier and not reuse.recompute:
            record.computed, record.seconds = earlier.computed, earlier.seconds
        record.write(folder, notebook)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker stores no rows, so what it is sent has None in place of a run."""
        return type(None), ()

    def rows(
        self,
        table: str,
        conditions: Iterable[Labels],
        compute: Compute,
        settings: Labels | Callable[..., Labels],
        prepare: Callable[[list[Labels]], None] | None = None,
        alone: bool = False,
    ) -> pd.DataFrame:
        """The rows that `compute(**labels)` yields for each condition. It runs in a worker, if it must.

        `settings`, or `settings(**labels)`, is all else that determines them: parameters and checksums.
        `prepare` is first given the conditions to compute, to build what they share. `alone` is for
        benchmarks: each condition runs by itself, in a new process on this machine.
        """
        wanted = {}
        for labels in conditions:
            condition = keys.condition(table, labels, settings(**labels) if callable(settings) else settings)
            wanted[condition.key] = condition
        if not wanted:
            return pd.DataFrame()
        code = fingerprint.of_function(compute)
        self._ask(table, wanted)
        have = self._reusable(table, wanted, code)
        missing = [condition for key, condition in wanted.items() if key not in have]
        if missing:
            self._announce(table, missing, len(wanted))
            if prepare:
                started = time.process_time()
                prepare([condition.labels for condition in missing])
                self._preparing += time.process_time() - started
            share, self._preparing = self._preparing / len(missing), 0.0
            with closing(self._results(compute, missing, alone)) as finished:
                for condition, (results, seconds) in tqdm(finished, table, len(missing), unit="condition"):
                    have[condition.key] = self._save(table, condition, results, code, seconds + share)
        # Workers finish in any order; the file should not depend on it.
        ordered = {key: have[key] for key in wanted}
        save_rows(layout.table_path(self.folder, table), ordered)
        return as_frame(ordered)

    def build(self, label: str, jobs: Mapping[Hashable, Callable[[], object]]) -> None:
        """Call named jobs in the workers, for what they leave in the cache. Each is called once in a run."""

        def call(job: Callable[[], object]) -> None:
            job()

        if left := [job for name, job in jobs.items() if (label, name) not in self._built]:
            finished = tqdm(self._workers.map(partial(self._guarded, call), left), label, len(left))
            self._preparing += sum(seconds for _, (_, seconds) in finished)
        self._built |= {(label, name) for name in jobs}

    def stored(self, table: str) -> Groups:
        """Any notebook's rows that hold for today's library, from this folder or else the published ones."""
        found: Groups = {}
        for root in (self.folder, layout.sources()):
            sound = {
                checksum
                for record in Record.all_in(root).values()
                for code, checksums in record.vouched.items()
                if fingerprint.has_todays_library(code)
                for checksum in checksums
            }
            for key, rows in read_table(layout.table_path(root, table)).items():
                if self._reuse.keep_rows or checksum_of(rows) in sound:
                    found.setdefault(key, rows)
        return found

    def _ask(self, table: str, wanted: Iterable[str]) -> None:
        self.record.asked[table] = list(dict.fromkeys([*self.record.asked.get(table, []), *wanted]))
        self.record.signature = ""
        self.record.write(self.folder, self.notebook)

    def _reusable(self, table: str, wanted: Mapping[str, Condition], code: str) -> Groups:
        """The rows that need not be computed. The record notes what is known of the code that made them."""

        def stored_in(root: Path) -> Groups:
            groups = read_table(layout.table_path(root, table))
            return {key: groups[key] for key in wanted if key in groups}

        def among(groups: Groups, stamps: Iterable[Stamps]) -> Groups:
            checksums = {checksum for own in stamps for checksum in own.get(code, [])}
            return {key: rows for key, rows in groups.items() if checksum_of(rows) in checksums}

        reuse, local = self._reuse, stored_in(self.folder)
        if reuse.fresh or reuse.recompute:
            local = {key: rows for key, rows in local.items() if is_intact(rows)}
        published = {} if reuse.fresh or reuse.recompute else stored_in(layout.sources())
        records = [self.record] if reuse.recompute else Record.all_in(self.folder).values()
        computed = among(local, (record.computed for record in records))
        published_records = Record.all_in(layout.sources()).values()
        sound = among(published, (record.vouched for record in published_records))
        sound |= computed
        doubtful = {key: rows for key, rows in (published | local).items() if key not in sound}

        if not reuse.keep_rows or reuse.recompute:
            if outdated := published.keys() - sound.keys():
                raise UserError(
                    f"The code has changed since {len(outdated):,} condition(s) of the published {table}.csv "
                    "were computed. Pass --recompute to compute all rows again, --fresh to compute those "
                    "that this folder lacks, or --keep-rows to show the old ones under a notice. In a "
                    "notebook, set recompute, fresh or keep_rows to True."
                )
            doubtful = {}
        if doubtful:
            print(f"{table}: keeping {len(doubtful):,} conditions that other code made", file=sys.stderr)
        found = unedited(sound | doubtful, table)
        found = {key: keys.under_todays_names(wanted[key], rows) for key, rows in found.items()}
        _add(self.record.computed, code, (checksum_of(found[key]) for key in computed))
        _add(self.record.vouched, code, (checksum_of(found[key]) for key in sound))
        _add(self.record.kept, code, (checksum_of(found[key]) for key in doubtful))
        for record in published_records:
            for checksum in sorted(record.seconds.keys() & map(checksum_of, found.values())):
                self.record.seconds.setdefault(checksum, record.seconds[checksum])
        self.record.write(self.folder, self.notebook)
        return found

    def _announce(self, table: str, missing: Sequence[Condition], total: int) -> None:
        expected = os.environ.get(EXPECTED_VARIABLE)
        if expected and any(condition.key not in expected for condition in missing):
            raise UserError(f"{table}.csv lacks rows that today's notebook asks for. Run it and publish.")
        print(f"{table}: computing {len(missing):,} of {total:,} conditions", file=sys.stderr, flush=True)

    def _results(
        self, compute: Compute, missing: Sequence[Condition], alone: bool
    ) -> Generator[tuple[Condition, tuple[list[Result], float]], None, None]:
        listed = partial(self._guarded, lambda condition: list(compute(**condition.labels)))
        if alone:
            for condition in missing:
                yield condition, in_new_process(listed, condition)
        else:
            yield from self._workers.map(listed, missing)

    def _save(
        self, table: str, condition: Condition, results: list[Result], code: str, seconds: float
    ) -> list[Row]:
        key = condition.key
        for details in (result for result in results if isinstance(result, Details)):
            name = re.sub(r"[^\w.-]", "_", "_".join(map(str, condition.labels.values())))[:120]
            lines = details.table.to_json(orient="records", lines=True, force_ascii=False)
            write_text(self.folder / layout.DETAILS / table / f"{name}_{key}.jsonl", lines)
        rows = stamp(condition, [result for result in results if not isinstance(result, Details)])
        if not rows:
            raise UserError(f"The function for {table} yielded no row for {dict(condition.labels)}.")
        for stamps in (self.record.computed, self.record.vouched):
            _add(stamps, code, [checksum_of(rows)])
        self.record.seconds[checksum_of(rows)] = round(seconds, 2)
        self.record.write(self.folder, self.notebook)
        save_rows(layout.table_path(self.folder, table), {key: rows})
        return rows
