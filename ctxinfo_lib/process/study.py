"""The probes, models and courses of notebook 06, and the settings of its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctxinfo_lib.data.download import checksum_of
from ctxinfo_lib.data.fields import sense_counts
from ctxinfo_lib.learning.study import Study
from ctxinfo_lib.own_code import Named
from ctxinfo_lib.process.course import FICTION, Course
from ctxinfo_lib.process.probes import ProbeSet
from ctxinfo_lib.workflow import keys
from ctxinfo_lib.workflow.files import digest
from ctxinfo_lib.workflow.run import Compute, Run

if TYPE_CHECKING:
    from gensim.models import Word2Vec

    from ctxinfo_lib.parameters import Parameters

Conditions = Sequence[Mapping[str, Any]]


def _kind(learner: str) -> str:
    """Of the background model that a learner starts from."""
    return "fasttext" if learner == "fasttext" else "word2vec"


class ProcessStudy(Study):
    def __init__(self, p: "Parameters", run: Run) -> None:
        super().__init__(p, run)
        self.probe_set = ProbeSet(
            self.corpus,
            with_bless=p.size != "demo",
            per_field=p.probes_per_field,
            sentences_per_word=p.sentences_per_probe,
            test_contexts=p.test_contexts,
            background_words=p.background_words,
            min_count=p.min_count,
            seed=p.seed,
        )
        self._held_courses: dict[tuple[str, str, int], Course] = {}  # a user's curriculum runs once, here

    def model_for(self, learner: str) -> "Word2Vec":
        """A private copy of the model that this learner starts from."""
        return self.learner(_kind(learner)).load(self.probe_set.settings, self.probe_set.background)

    @cached_property
    def _representative(self) -> Course:
        """Word2Vec's background chooses for every learner, so that they all study the same sentences."""
        return Course.by_resemblance(self.probe_set, self.model_for("word2vec"), max(self._p.exposures))

    def course(self, scorer: str, curriculum: str, seed: int) -> Course:
        if curriculum == "representative":
            return self._representative
        if held := self._held_courses.get((scorer, curriculum, seed)):
            return held
        scores = self.scores(self.probe_set, scorer)
        return Course.by_scores(self.probe_set, scores, curriculum, max(self._p.exposures), seed)

    def _exam_settings(self, learner: str, own_code: str) -> dict[str, Any]:
        settings: dict[str, Any] = {"exposures": sorted(self._p.exposures)}
        if learner == "own":
            return settings | {"code": own_code}
        if learner == "nonce2vec":
            settings["alpha"] = self._p.nonce_alpha
        if learner in ("word2vec", "fasttext"):
            settings["update_epochs"] = self._p.update_epochs
        return settings | self.learner(_kind(learner)).settings

    def course_settings(
        self, scorer: str, learner: str, curriculum: str, seed: int, own_code: str = ""
    ) -> dict[str, Any]:
        if curriculum == "representative":  # the background stands in the scorer's place
            chooser = {"scoring": {"model": curriculum, **self.learner("word2vec").settings}}
            return self.probe_set.settings | chooser | self._exam_settings(learner, own_code)
        settings = self.settings(self.probe_set, scorer) | self._exam_settings(learner, own_code)
        if isinstance(curriculum, Named):
            self.score_ahead([(self.probe_set, scorer)])
            course = self._held_courses[scorer, curriculum, seed] = self.course(scorer, curriculum, seed)
            settings["chosen"] = digest(asdict(course))
        return settings

    def genre_settings(self, learner: str, own_code: str = "", **_: Any) -> dict[str, Any]:
        books = {"test_data": checksum_of(FICTION)}
        return self.probe_set.settings | books | self._exam_settings(learner, own_code)

    def probe_settings(self, courses: Conditions, level: float, scorer: str) -> dict[str, Any]:
        """For rows that are computed from those of `courses`."""
        sources = sorted(keys.condition("process", one, self.course_settings(**one)).key for one in courses)
        about = {"process_rows": digest(sources), "level": level, "sense_counts": digest(sense_counts())}
        return self.settings(self.probe_set, scorer) | about

    def rows_behind_probes(self, courses: Conditions, compute: Compute) -> pd.DataFrame:
        """Rows of `process`. If the table `probes` is to run, `only` must not leave them out."""
        if self._p.only and "probes" not in self._p.only:
            return pd.DataFrame()
        return Run.rows(self._run, "process", courses, compute, self.course_settings, self.prepare_courses)

    def prepare_courses(self, conditions: Conditions) -> None:
        """Read the corpus, and then score and train in parallel."""
        self._run.build("corpus", {"probes": self.probe_set.prepare})
        scored = [one for one in conditions if "scorer" in one and one["curriculum"] != "representative"]
        scorers = dict.fromkeys(one["scorer"] for one in scored)
        self.score_ahead((self.probe_set, scorer) for scorer in scorers)
        kinds = {_kind(one["learner"]) for one in conditions if one["learner"] != "own"}
        self._run.build("backgrounds", {kind: partial(self.model_for, kind) for kind in sorted(kinds)})
