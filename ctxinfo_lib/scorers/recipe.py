"""Train `best` and `fast`. Readings and networks are cached, so that processes share the work."""

import shutil
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ctxinfo_lib.data.rated import RatedSet
from ctxinfo_lib.encoders.checkpoints import encoder_identity
from ctxinfo_lib.scorers import fast_reader
from ctxinfo_lib.scorers.heads import fit_head
from ctxinfo_lib.scorers.learned import KINDS, BestScorer, FastScorer, LearnedScorer, guess_inputs
from ctxinfo_lib.scorers.lessons import Lessons
from ctxinfo_lib.scorers.network import Design, Ensemble, Inputs
from ctxinfo_lib.scorers.reading import Readings, chosen, joined, without_words
from ctxinfo_lib.scorers.saved import FORMAT, Saved, prefixed
from ctxinfo_lib.workflow.cache import cached_folder, cached_shards
from ctxinfo_lib.workflow.files import replacing
from ctxinfo_lib.workflow.run import Run
from ctxinfo_lib.workflow.tables import Labels

if TYPE_CHECKING:
    from ctxinfo_lib.scorers.controls import ControlRecipe

MASKED_ENCODER, WORD_ENCODER = "FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2"
_LEXICON_DIMENSIONS = 128


def _halved(readings: Readings) -> Readings:
    """With the tokens' features, which are nearly all of the size, in 16 bits."""
    large = [name for name in readings if name.startswith("each_") and readings[name].dtype.kind == "f"]
    return readings | {name: readings[name].astype(np.float16) for name in large}


@dataclass(frozen=True)
class Recipe:
    """All that determines a scorer. It loads nothing until it is used."""

    kind: str
    encoders: tuple[str, ...]  # the last one gives words their meanings
    lessons: Lessons
    design: Design
    support_set: RatedSet | None = None
    guess_set: RatedSet | None = None
    lexicon_words: int = 60_000
    seed: int = 0
    device: str = "cpu"
    skipped_roles: tuple[str, ...] = ()  # of lessons that are read but not learned from, for a control

    @property
    def _reader(self) -> list[Any]:
        size = [self.lexicon_words, _LEXICON_DIMENSIONS] if self.kind == "fast" else []
        return [self.kind, FORMAT, *map(encoder_identity, self.encoders), *size]

    @property
    def settings(self) -> dict[str, Any]:
        skipped = {"skipped_roles": self.skipped_roles} if self.skipped_roles else {}
        return skipped | {
            "reader": self._reader,
            "lessons": self.lessons.settings,
            "design": asdict(self.design),
            "trained_on": [rated.checksum for rated in (self.support_set, self.guess_set) if rated],
            "seed": self.seed,
            "training_version": 2,
        }

    @cached_property
    def _lexicon(self) -> fast_reader.Lexicon:
        encoder = self.encoders[-1]
        return fast_reader.build_lexicon(encoder, self.lexicon_words, _LEXICON_DIMENSIONS, self.device)

    def _shard_files(self, table: pd.DataFrame) -> list[Path]:
        untrained = BestScorer(Saved(FORMAT, self.kind, self.encoders, {}), self.device)

        def read(texts: Sequence[str], words: Sequence[str]) -> Readings:
            return _halved(untrained.read(texts, words))

        return cached_shards("readings", self._reader, read, table["text"], table["word"])

    def _shards(self, table: pd.DataFrame) -> Iterator[Readings]:
        if self.kind == "fast":
            yield _halved(fast_reader.read(self._lexicon, list(table["text"]), list(table["word"])))
        else:
            yield from (dict(np.load(file)) for file in self._shard_files(table))

    def readings(self, table: pd.DataFrame) -> Readings:
        """Of a table's `text` and `word`."""
        return joined(list(self._shards(table)))

    def read_ahead(self) -> None:
        """Put the readings that `best` learns from in the cache. Processes that call this share the work."""
        rated = [one.load() for one in (self.support_set, self.guess_set) if one]
        for table in [*self.lessons.tables(), *rated]:
            self._shard_files(table)

    def _inputs(self, with_word: bool) -> Inputs:
        def write(folder: Path) -> None:
            shards = (shard for table in self.lessons.tables() for shard in self._shards(table))
            Inputs.write((KINDS[self.kind].inputs(shard, with_word) for shard in shards), folder)

        return Inputs.mapped(cached_folder("inputs", [self._reader, self.lessons.settings, with_word], write))

    def seeds(self, with_word: bool) -> range:
        return range(
            self.seed, self.seed + (self.design.networks if with_word else self.design.blank_networks)
        )

    def network(self, with_word: bool, seed: int, without: Sequence[str] = ()) -> Path:
        """The file of one network's weights. It does not exist if there was nothing to learn."""

        def write(folder: Path) -> None:
            from ctxinfo_lib.scorers.fitting import fit_network  # it loads torch

            inputs = self._inputs(with_word)
            if with_word and inputs.known.mean() < 0.5:
                return  # the words are invented
            rows = pd.concat(self.lessons.tables(), ignore_index=True)
            rows["used"] &= ~rows["lemma"].isin(without) & ~rows["role"].isin(self.skipped_roles)
            weights: dict[str, Any] = fit_network(inputs, rows, KINDS[self.kind].codes, self.design, seed)
            np.savez(folder / "weights.npz", **weights)

        one_network = asdict(replace(self.design, networks=1, blank_networks=1))
        config = [
            self._reader,
            self.lessons.settings,
            self.skipped_roles,
            one_network,
            with_word,
            without,
            seed,
        ]
        return cached_folder("clue_networks", config, write) / "weights.npz"

    def ensemble(self, with_word: bool, without: Sequence[str] = ()) -> Ensemble:
        """Networks that have seen no lesson whose lemma is in `without`."""
        files = [self.network(with_word, seed, without) for seed in self.seeds(with_word)]
        return Ensemble([dict(np.load(file)) for file in files if file.exists()])

    def networks(self, without: Collection[str] = ()) -> LearnedScorer:
        """A scorer with no `support` or `guessability`. It has seen no lesson whose lemma is in `without`."""
        arrays = self.ensemble(with_word=True, without=sorted(without)).arrays("word")
        arrays |= self.ensemble(with_word=False, without=sorted(without)).arrays("blank")
        settings: dict[str, Any] = {"on_guide": self.lessons.on_guide}
        if self.kind == "best":
            return BestScorer(Saved(FORMAT, "best", self.encoders, arrays, settings), self.device)
        settings["words_from"] = encoder_identity(self.encoders[-1])
        arrays |= prefixed("lexicon", asdict(self._lexicon))
        return FastScorer(Saved(FORMAT, "fast", [], arrays, settings))

    def train(self, without: Collection[str] = ()) -> LearnedScorer:
        """The whole scorer. Its heads have seen no row whose lemma is in `without`."""

        def usable(rated: RatedSet) -> tuple[Readings, np.ndarray]:
            table = rated.load()
            kept = np.flatnonzero(~table["lemma"].isin(without))
            return chosen(self.readings(table), kept), table["label"].to_numpy()[kept]

        scorer, heads = self.networks(), {}
        if self.support_set:
            readings, labels = usable(self.support_set)
            heads["support"] = fit_head(labels, *scorer.support_inputs(readings))
        if self.guess_set:
            readings, labels = usable(self.guess_set)
            scores, _ = scorer.rate(readings)
            heads["guess"] = fit_head(labels, guess_inputs(readings, scores, with_word=True))
            scores, _ = scorer.rate(without_words(readings))
            heads["agree"] = fit_head(labels, guess_inputs(readings, scores, with_word=False))
        arrays = dict(scorer.file.arrays)
        for name, head in heads.items():
            arrays |= prefixed(name, asdict(head))
        return KINDS[self.kind](replace(scorer.file, arrays=arrays), self.device)

    def trained_file(self) -> Path:
        """The scorer fitted to all rows, saved in the cache."""

        def write(folder: Path) -> None:
            self.train().save(folder / "scorer.safetensors")

        return cached_folder("scorers", [self.settings, self.encoders], write) / "scorer.safetensors"

    def outputs(self, table: pd.DataFrame, without: Collection[str] = ()) -> pd.DataFrame:
        """What `train(without)` gives for a table's contexts, with their words and with them withheld."""
        scorer = self.train(without) if without else KINDS[self.kind](Saved.read(self.trained_file()))
        readings = self.readings(table)
        found = pd.DataFrame(scorer.outputs(readings), table.index)
        withheld = scorer.outputs(without_words(readings))
        found["score_no_word"] = withheld["score"]
        found["level"] = scorer.level(found["score"].to_numpy())
        if self.kind == "best":
            found["no_word"] = withheld["guessability"]
            found["cosine"] = readings["nearness"][:, 0]
            found["first_clue"] = [clues[0] if clues else "" for clues in found.pop("clues")]
        return found

    def scores(self, table: pd.DataFrame) -> np.ndarray:
        """From the networks that see the word, or the others if there are none. It trains no more."""
        readings, kind = self.readings(table), KINDS[self.kind]
        with_word = bool(self.ensemble(with_word=True).networks)
        scores, _ = self.ensemble(with_word)(kind.inputs(readings, with_word))
        return scores


def train_ahead(
    run: Run, recipes: Mapping[str, "Recipe | ControlRecipe"], workers: int, conditions: Iterable[Labels]
) -> None:
    """For `run.rows`: train the scorers that the conditions name, and put each in the run folder."""
    needed = {one["model"]: recipes[one["model"]] for one in conditions if one["model"] in recipes}
    readers: dict[Hashable, Callable[[], object]] = {}
    networks: dict[Hashable, Callable[[], object]] = {}
    for model, recipe in needed.items():
        if not isinstance(recipe, Recipe):
            continue
        if recipe.kind == "best":
            readers |= {(model, worker): recipe.read_ahead for worker in range(workers)}
        for with_word in (False, True):
            for seed in recipe.seeds(with_word):
                networks[model, with_word, seed] = partial(recipe.network, with_word, seed)
    run.build("readings", readers)
    run.build("networks", networks)
    run.build("scorers", {model: recipe.trained_file for model, recipe in needed.items()})
    for model, recipe in needed.items():
        with replacing(run.folder / "scorers" / f"{model}.safetensors") as scratch:
            shutil.copyfile(recipe.trained_file(), scratch)
