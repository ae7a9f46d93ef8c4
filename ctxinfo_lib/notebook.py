"""What a notebook holds: its parameters, and a run that gives it rows and keeps its claims."""

import json
import textwrap
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctxinfo_lib import __version__
from ctxinfo_lib.evaluation.claims import MET, Check, above_zero, set_aside, verdict_of
from ctxinfo_lib.evaluation.intervals import paired_difference
from ctxinfo_lib.parameters import Parameters, from_notebook
from ctxinfo_lib.report import verdicts
from ctxinfo_lib.report.prose import DEMO_NOTICE, escape, interval, listing, say
from ctxinfo_lib.workflow import book, keys, layout
from ctxinfo_lib.workflow.files import digest
from ctxinfo_lib.workflow.notebooks import RUN
from ctxinfo_lib.workflow.parallel import Workers
from ctxinfo_lib.workflow.record import Record
from ctxinfo_lib.workflow.run import Compute, Reuse, Run
from ctxinfo_lib.workflow.tables import Condition, Groups, Labels, as_frame, checksum_of, save_rows, stamp

if TYPE_CHECKING:
    from ctxinfo_lib.data.rated import RatedSet
    from ctxinfo_lib.models.setup import Setup

_PACKAGES = ("torch", "transformers", "gensim", "scikit-learn", "numpy")
_SIZES = {
    "demo": DEMO_NOTICE,
    "quick": "These are real results on reduced data and small models. They are not the full experiment.",
    "full": "These results use all the public data that the project downloads.",
    "paper": "These results use the paper's own data and scale.",
}
# Names in a row's config
_CHECKSUMS = {
    **dict.fromkeys(("data", "test_data", "trained_on"), "rated sets"),
    "corpus": "corpus",
    "pairs_data": "word pairs",
    "relations": "relations",
    "fields": "semantic fields",
    "weights": "weights",
}


def _checksums(config: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(config, dict):
        for key, value in config.items():
            yield from _checksums(value, key)
    elif isinstance(config, list):
        for value in config:
            yield from _checksums(value, name)
    elif name in _CHECKSUMS:
        yield _CHECKSUMS[name], str(config)


def _check_row(check: Check) -> dict[str, Any]:
    figure = check.figure
    if not isinstance(figure, str):
        mean, low, high = figure
        figure = interval(mean, low, high, check.digits, check.lines)
    return {
        "check": check.label,
        "mark": check.mark,
        "figure": figure,
        "decides": check.decides,
        "doubt": check.doubt,
    }


class NotebookRun(Run):
    def __init__(self, p: Parameters) -> None:
        folder = layout.run_folder(p.out, p.profile)
        book.furnish(folder)
        versions = {"ctxinfo": __version__} | {name: version(name) for name in _PACKAGES}
        record = Record(p.profile, p.recorded(), versions, size=p.size, own_text=p.own_text())
        record.given = [name for name in record.parameters if name in p.given]
        reuse = Reuse(p.is_fresh, p.recompute, p.keep_rows)
        super().__init__(p.notebook, folder, record, reuse, Workers(p.worker_count, p.scheduler))
        self._only, self._id = p.only, uuid.uuid4().hex
        self._claims: dict[str, str] = {}  # each one's key

    def rows(
        self,
        table: str,
        conditions: Iterable[Labels],
        compute: Compute,
        settings: Labels | Callable[..., Labels],
        prepare: Callable[[list[Labels]], None] | None = None,
        alone: bool = False,
    ) -> pd.DataFrame:
        """As `Run.rows`. The page says so if the table is empty."""
        conditions = list(conditions)
        if self._only and table not in self._only:
            conditions = []
        if not conditions:
            say(f"*This run has no conditions for the table `{table}`.*")
        return super().rows(table, conditions, compute, settings, prepare, alone)

    def claim(
        self,
        name: str,
        statement: str,
        checks: Iterable[Check],
        *,
        rule: str,
        section: str,
        papers: str = "",
        substitute: bool = False,
        model_labelled: bool = False,
        settle: str = "",
        second_measure: bool = False,
    ) -> None:
        """Show a claim's verdict, and write its checks to the table `claims`.

        `rule` says when a check is met, and `section` is the heading's anchor. A claim of the paper has its
        figure in `papers`, and `substitute` says whether we test it on other data than the paper's.
        `model_labelled`: the verdict rests on a model's labels, or on a model that learned from them.
        `settle` says what would settle the claim, and is shown while the verdict leaves it open.
        `second_measure`: this is the word-by-word verdict on the claim that has the same statement.
        """
        checks = list(checks)
        about = {"statement": statement, "verdict": verdict_of(checks), "rule": rule, "papers": papers}
        about["substitute"] = str(bool(papers and substitute and checks))
        about["model_labelled"] = str(bool(model_labelled and checks))
        about["second_measure"] = str(second_measure)
        about["settle"] = settle
        results = [about | {"section": section} | row for row in [*map(_check_row, checks)] or [{}]]
        labels = {"notebook": self.notebook, "claim": name}
        condition = Condition(labels, {**labels, "checks": digest(results)})
        rows = stamp(condition, results)
        save_rows(layout.table_path(self.folder, "claims"), {condition.key: rows})
        self._claims[name] = condition.key
        self.record.asked["claims"] = list(self._claims.values())
        self._ask("claims", [])
        say(verdicts.card([rows]))

    def folds_of(self, model: str, rated: "RatedSet", setup: "Setup", folds: int) -> pd.DataFrame:
        """A model's RMSE in each fold. Experiment 1's rows serve if they are here or published."""
        from ctxinfo_lib.models.predictors import fold_error

        labels, settings = {"dataset": rated.name, "model": model}, setup.settings(model, rated)
        conditions = [labels | {"fold": fold} for fold in range(folds)]
        wanted = [keys.condition("prediction", one, settings | {"folds": folds}).key for one in conditions]
        stored = self.stored("prediction")
        if stored.keys() >= set(wanted):
            return as_frame({key: stored[key] for key in wanted})

        def one_fold(fold: int, **_: str) -> Iterator[Labels]:
            yield {"rmse": fold_error(model, rated, setup, folds, fold)}

        return super().rows("control_folds", conditions, one_fold, settings | {"folds": folds})

    def if_it_learned(
        self, checks: Iterable[Check], model: str, rated: "RatedSet", setup: "Setup"
    ) -> list[Check]:
        """The checks, set aside unless the model predicts its own set better than the mean, in five folds."""
        checks = list(checks)
        if not checks:
            return []
        by_mean, by_model = (self.folds_of(name, rated, setup, 5) for name in ("mean", model))
        if above_zero("", paired_difference(by_mean, by_model, "fold", "rmse")).mark == MET:
            return checks
        reason = f"`{model}` was not shown to beat the mean on `{rated.name}`"
        return [set_aside(check, reason) for check in checks]

    def _asked_rows(self) -> dict[str, Groups]:
        return {table: self.record.rows(self.folder, table) for table in self.record.asked}

    def conclude(self, text: str, *, written_for: str) -> None:
        """Show prose about the results, if the rows and verdicts so far are those that it was written for."""
        tables = self._asked_rows().values()
        found = digest(sorted(checksum_of(rows) for groups in tables for rows in groups.values()))[:8]
        self.record.concluded = found == written_for
        if self.record.concluded:
            say(textwrap.dedent(text).strip())
        else:
            say(
                "*The conclusions are left out, since they were written for other rows. Go by the verdicts "
                f"and figures. The mark of this run's rows is `{found}`.*"
            )

    def finish(self) -> None:
        """Say what ran the chapter and what its rows were computed from, and sign the run."""
        self._workers.stop()
        record, tables = self.record, self._asked_rows()
        found: dict[str, set[str]] = {}
        for rows in (rows for groups in tables.values() for rows in groups.values()):
            for kind, checksum in _checksums(json.loads(rows[0]["config"])):
                found.setdefault(kind, set()).add(f"`{checksum}`")
        lines = [listing(f"{name} {number}" for name, number in record.versions.items())]
        lines += [f"{kind}: {', '.join(sorted(own))}" for kind, own in sorted(found.items())]
        links = listing(f"[{table}.csv](../{layout.RESULTS.as_posix()}/{table}.csv)" for table in tables)

        checksums = {table: list(map(checksum_of, groups.values())) for table, groups in tables.items()}
        record.signature = digest([record.profile, record.parameters, checksums])
        record.write(self.folder, self.notebook)
        say(
            f"**Download this chapter's rows:** {links}.",
            ":::{dropdown} Versions and checksums",
            "\n".join(f"- {line}" for line in lines),
            ":::",
            metadata={RUN: {"id": self._id, "signature": record.signature, "folder": str(self.folder)}},
        )

    def introduce(self, p: Parameters) -> None:
        changed = listing((f"`{name}`" for name in self.record.given if name != "seed"), empty="")
        say(
            f"> **Profile: {escape(p.profile)}, seed {p.seed}.** {_SIZES[p.size]}"
            + (f" This run sets {changed}." if changed else ""),
            metadata={RUN: {"id": self._id, "signature": ""}},
        )


def start(notebook: str, namespace: Mapping[str, Any]) -> tuple[Parameters, NotebookRun]:
    """Check the parameters in a notebook's `globals()`, and open its run folder."""
    p = from_notebook(notebook, namespace)
    run = NotebookRun(p)
    run.introduce(p)
    return p, run
