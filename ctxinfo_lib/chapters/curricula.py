"""Behind Experiment 3."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctxinfo_lib.chapters.base import Labels
from ctxinfo_lib.chapters.pools import TaskChapter
from ctxinfo_lib.evaluation.replicates import REPLICATES
from ctxinfo_lib.learning import added_curricula, update
from ctxinfo_lib.learning.background import Background
from ctxinfo_lib.learning.pool_scores import PROFILE_VERSION
from ctxinfo_lib.learning.pools import Split
from ctxinfo_lib.notebook_parameters import BatchCurricula
from ctxinfo_lib.workflow.run import Compute
from ctxinfo_lib.workflow.tables import Condition

if TYPE_CHECKING:
    from gensim.models import Word2Vec

_MEASURED = ["curriculum", "subset", "pairs", "tokens", "characters", "spearman", "spearman_replicates"]


class CurriculaChapter(TaskChapter[BatchCurricula]):
    benchmarks = ("memory",)

    def __init__(self, p: BatchCurricula) -> None:
        # SimVerb chooses among several weights of variety.
        self.designing = bool(p.added_ks) and len(p.diversities) > 1
        super().__init__(p, [*p.tasks, "simverb"] if self.designing else p.tasks, [p.large_scorer])
        self.grid_scorers = p.scorers[: p.grid_scorers]
        self._backgrounds: dict[str, Background] = {
            learner: Background(learner, p.dimensions, p.min_count, p.background_epochs, p.seed, p.buckets)
            for learner in p.learners
        }

    def pooled(self, labels: Labels) -> Split:
        """A `pool` of another size has other words, but the same background."""
        split = self.splits[labels["task"]]
        return replace(split, sentences_per_word=labels["pool"]) if "pool" in labels else split

    def background(self, task: str, learner: str) -> "Word2Vec":
        """A private copy of the model that has read the task's non-target sentences."""
        split = self.splits[task]
        return self._backgrounds[learner].load(split.settings, lambda: split.background(split.task_words))

    def tasks_of(self, scorer: str) -> Sequence[str]:
        return self.p.tasks if scorer in self.grid_scorers else self.p.tasks[:1]

    def learners_of(self, scorer: str) -> Sequence[str]:
        return self.p.learners if scorer in self.grid_scorers else self.p.learners[: self.p.later_learners]

    def seeds(self, learner: str, task: str, scorer: str) -> range:
        repeats = self.p.repeats
        if learner == "fasttext":
            repeats = self.p.fasttext_repeats or repeats
            if task != "simlex" or scorer != self.p.scorers[0]:
                repeats = self.p.fasttext_other_repeats or repeats
        return range(self.p.seed, self.p.seed + repeats)

    def settings(self, table: str, labels: Labels) -> dict[str, Any]:
        if table == "memory":
            return self.splits[self.p.tasks[0]].settings
        settings = self.scored_pools(labels)
        if table == "pools":
            return settings | {"profile_version": PROFILE_VERSION}
        settings |= self._backgrounds[labels["learner"]].settings | {
            "update_epochs": self.p.update_epochs,
            "plain_update": self.p.plain_update or table == "curricula_plain",
            "update_version": update.VERSION,
            "replicates": REPLICATES,
        }
        if labels.get("curriculum") in added_curricula.ADDED:
            settings["added_version"] = added_curricula.VERSION
        return settings

    def prepare(self, table: str, missing: Sequence[Condition]) -> None:
        if table != "memory":
            super().prepare(table, missing)
        if table not in ("memory", "pools"):
            needed = [(condition["task"], condition["learner"]) for condition in missing]
            self.run.build("backgrounds", {pair: partial(self.background, *pair) for pair in needed})

    def study(self, conditions: Iterable[Labels], compute: Compute) -> pd.DataFrame:
        """Rows of `curricula`. Where no score is read, later scorers copy the first one's."""
        first = self.p.scorers[0]
        copied: list[Labels] = []
        computed: list[Labels] = []
        for labels in conditions:
            is_copy = labels["scorer"] != first and labels["curriculum"] in ("none", "random", "longest")
            (copied if is_copy else computed).append(labels)
        found = self.rows("curricula", computed, compute)

        def copy(condition: Condition) -> list[Any]:
            same = found[found["scorer"] == first]
            for column in ("task", "learner", "k", "seed"):
                same = same[same[column] == condition[column]]
            if condition["k"] < self.p.sentences_per_word:  # the whole pool stands for every curriculum
                same = same[same["curriculum"] == condition["curriculum"]]
            return same[_MEASURED].to_dict("records")

        return pd.concat([found, self.rows("curricula", copied, copy)], ignore_index=True)
