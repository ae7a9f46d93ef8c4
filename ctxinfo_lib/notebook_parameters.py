"""What each notebook accepts. Its parameters cell explains the names; notebooks/profiles has the defaults."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.scorers.naming import ScorerName
from ctxinfo_lib.workflow.parameters import (
    AnyOf,
    Count,
    ExistingPath,
    Parameters,
    Rate,
    Share,
    SomeOf,
    Whole,
    as_list,
)

if TYPE_CHECKING:
    from ctxinfo_lib.data.rated import RatedSet
    from ctxinfo_lib.models.setup import Setup

TrainingSet = Literal[
    "single", "natural", "natural_passages", "natural_more", "stories", "kapelner", "demo", "own"
]
AnySet = Literal[TrainingSet, "passages", "peelle"]
ELMO_MODELS = ["elmo", "elmo_att", "elmo_att_lex"]
PlainModel = Literal[
    "mean", "length_words", "length_chars", "bow", "mlm_entropy",
    "bert", "bert_scaled", "bert_uniform", "bert_att", "elmo", "elmo_att",
]  # fmt: skip
Model = Literal[PlainModel, "forest_lex", "bert_tuned", "bert_att_lex", "elmo_att_lex"]
Task = Literal["simlex", "simverb", "wordsim"]
Curriculum = Literal["low", "non_high", "random", "non_low", "high"]


class _Named(str):
    """A scorer's label, which is what tables and the run's record show."""

    scorer: ScorerName


def _scorer_or(*built_in: str) -> PlainValidator:
    def validate(value: Any) -> str:
        if value in built_in:
            return value
        try:
            scorer = ScorerName.of(value if isinstance(value, Path) else str(value))
            if scorer.function:
                scorer.load()  # a fault in it should not wait for the corpus to be read
        except UserError as error:
            others = f" These also do here: {', '.join(built_in)}" if built_in else ""
            raise ValueError(f"{error}{others}".removesuffix(".")) from None
        # A saved scorer's file may be called `bert_att`.
        label = _Named(f"./{scorer.label}" if scorer.label in built_in else scorer.label)
        label.scorer = scorer
        return label

    return PlainValidator(validate)


def named_scorers(names: Iterable[str]) -> dict[str, ScorerName]:
    """Those of a parameter's names that `load_scorer` would open, by their labels."""
    return {name: name.scorer for name in names if isinstance(name, _Named)}


def _loadable(value: Any) -> str:
    scorer = ScorerName.of(value if isinstance(value, Path) else str(value))
    return str(value) if scorer.function or value == scorer.label else str(scorer.file)


PoolScorerName = Annotated[str, _scorer_or("bert_att", "bert_scaled", "length_chars")]


class _ReadsRatedSets(Parameters):
    table: ExistingPath | None = None
    kapelner_folder: ExistingPath | None = None

    def names(self) -> list[str]:
        """The sets and models that this notebook was asked for."""
        fields = ("datasets", "test_sets", "models", "transfer_models")
        return [*(name for field in fields for name in getattr(self, field, [])), getattr(self, "train", "")]

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        sets: dict[str, Any] = {}
        if "kapelner_folder" in given and "kapelner" not in defaults.get("datasets", []):
            sets = {"datasets": ["kapelner"], "train": "kapelner"}
        if "table" in given:
            sets = {"datasets": ["own", *sets.get("datasets", [])], "train": "own"}
        return {name: value for name, value in sets.items() if name in cls.model_fields}

    @model_validator(mode="after")
    def _table_is_used(self) -> Self:
        if ("own" in self.names()) != (self.table is not None):
            raise ValueError("The set `own` and the parameter `table` go together: give both or neither.")
        return self

    def rated_set(self, name: str) -> "RatedSet":
        from ctxinfo_lib.data.rated import rated_set

        return rated_set(name, self.table, self.kapelner_folder)


class _TrainsNetworks(_ReadsRatedSets):
    encoder: str = Field(min_length=1)
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    loss: Literal["mae", "rmse", "mse"] = "mae"
    train_epochs: Count | None = None
    max_pieces: Annotated[Count, Field(ge=8)] = 258

    def setup(self) -> "Setup":
        from ctxinfo_lib.models.setup import Setup

        elmo_folder = getattr(self, "elmo_folder", None)
        return Setup(
            self.encoder, self.seed, self.device, self.loss, self.train_epochs, self.max_pieces, elmo_folder
        )


class _MayUseElmo(_TrainsNetworks):
    elmo_folder: ExistingPath | None = None

    @model_validator(mode="after")
    def _elmo_has_weights(self) -> Self:
        if self.elmo_folder is None and set(ELMO_MODELS) & set(self.names()):
            raise ValueError("The ELMo models need `elmo_folder`, a folder with ELMo's options and weights.")
        return self


class Datasets(_ReadsRatedSets):
    notebook = "01_datasets"

    datasets: SomeOf[AnySet]
    repeats: Count = 100


class Prediction(_MayUseElmo):
    notebook = "02_prediction"

    datasets: SomeOf[TrainingSet]
    models: SomeOf[Annotated[str, _scorer_or(*get_args(Model))]]
    first_set_only: AnyOf[Model] = []
    folds: Annotated[Count, Field(ge=2)]
    passage_folds: Annotated[Count, Field(ge=2)] | None = None
    network_seeds: Count = 1
    test_sets: AnyOf[AnySet]
    transfer_models: AnyOf[Annotated[str, _scorer_or(*get_args(PlainModel))]]
    memory_sizes: AnyOf[Count] = []

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if "elmo_folder" in given:
            implied["models"] = list(dict.fromkeys(defaults["models"] + ELMO_MODELS))
        if "folds" in given:
            implied["passage_folds"] = None
        if "models" in given:
            implied["first_set_only"] = []
            models = as_list(given["models"])
            scorers = [model for model in models if model not in get_args(Model)]
            implied["transfer_models"] = [m for m in defaults["transfer_models"] if m in models] + scorers
        return implied


_LONGEST_EXAMPLE = 30  # words that a panel can label


def _as_sentences(value: Any) -> Any:
    """Sentences hold commas, so these are parted by bars."""
    return [part.strip() for part in value.split("|")] if isinstance(value, str) else value


class AttentionRanks(_MayUseElmo):
    notebook = "03_attention_ranks"

    datasets: SomeOf[TrainingSet]
    relations: Literal["evalution", "demo"]
    per_relation: Whole
    occlusion: bool = True
    occluded_sets: AnyOf[TrainingSet] | None = None
    clue_sets: AnyOf[Literal["labelled", "rationales"]] = []
    occluded_contexts: Annotated[Count, Field(ge=2)] = 30
    examples: Annotated[list[str], BeforeValidator(_as_sentences), Field(min_length=1, max_length=12)] = [
        "My cousin said that the other one was ___ too.",
        "The old branch was ___ and snapped in the wind.",
        "Unlike soft rubber, glass is ___ and shatters when dropped.",
    ]

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if "datasets" in {**implied, **given}:
            implied["occluded_sets"] = None
        return implied

    @model_validator(mode="after")
    def _examples_have_a_blank(self) -> Self:
        from ctxinfo_lib.text.masking import target_spans
        from ctxinfo_lib.text.words import words

        for sentence in self.examples:
            if len(target_spans(sentence)) != 1 or not 1 <= len(words(sentence)) <= _LONGEST_EXAMPLE:
                raise ValueError(
                    f"examples: {sentence[:80]!r} needs one blank, such as ___, and 1 to {_LONGEST_EXAMPLE} "
                    "other words. Put | between sentences."
                )
        return self


class _ReadsCorpus(Parameters):
    corpus: Literal["wikipedia", "demo"] | ExistingPath = Field(union_mode="left_to_right")
    wikipedia_files: Annotated[Count, Field(le=400)] = 400
    curricula: SomeOf[Curriculum] = ["low", "non_high", "random", "non_low", "high"]
    background_words: Count
    dimensions: Count = 400
    min_count: Count = 50
    background_epochs: Count = 5
    repeats: Count
    scheduler: Annotated[str, Field(pattern=r"^(\w+://)?\S+:\d+$")] | None = None

    def cluster(self) -> str | None:
        return self.scheduler


class ScoresPools(_TrainsNetworks, _ReadsCorpus):
    train: TrainingSet
    scorers: SomeOf[PoolScorerName] = Field(["fast"], validate_default=True)


class LearnsWords(ScoresPools):
    tasks: SomeOf[Task]
    ks: SomeOf[Count]
    sentences_per_word: Count
    max_words: Whole

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        # A shipped scorer is trained already, so these would otherwise change nothing.
        if given.keys() & {"table", "kapelner_folder", "train", "encoder"}:
            implied["scorers"] = list(dict.fromkeys([*defaults.get("scorers", ["fast"]), "bert_att"]))
        return implied


# A run that changes one of these leaves out the profile's further checks, which would each take long again.
_OTHER_POOLS = {"corpus", "wikipedia_files", "scorers", "tasks", "sentences_per_word", "max_words", "seed"}


class BatchCurricula(LearnsWords):
    notebook = "04_batch_curricula"

    learners: SomeOf[Literal["word2vec", "fasttext"]] = ["word2vec", "fasttext"]
    update_epochs: Count = 5
    buckets: Count
    plain_update: bool = False
    fasttext_repeats: Count | None = None
    fasttext_other_repeats: Count | None = None
    added_ks: AnyOf[Count]
    diversities: SomeOf[Share] = [0.5]
    memory_files: AnyOf[Annotated[Count, Field(le=400)]] = []
    grid_scorers: Count = 1
    later_learners: Count = 1
    plain_check: bool = False
    large_ks: AnyOf[Count] = []
    large_scorer: PoolScorerName = Field("fast", validate_default=True)
    large_repeats: Count = 3

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if str(size := given.get("sentences_per_word")).isdecimal():
            implied["added_ks"] = [k for k in defaults["added_ks"] if 2 * k <= int(str(size))]
        if "repeats" in given:
            implied["fasttext_repeats"] = None
        if given.keys() & {"repeats", "fasttext_repeats"}:
            implied["fasttext_other_repeats"] = None
        if given.keys() & {"corpus", "wikipedia_files"}:
            implied["memory_files"] = []
        if given.keys() & _OTHER_POOLS:
            implied |= {"large_ks": [], "plain_check": False, "grid_scorers": 1, "later_learners": 1}
        return implied

    @model_validator(mode="after")
    def _ks_fit(self) -> Self:
        if max(self.ks) > self.sentences_per_word:
            raise ValueError(
                f"ks: {max(self.ks)} is more than sentences_per_word ({self.sentences_per_word})."
            )
        halves = [name for name in self.curricula if name.startswith("non_")]
        if halves and min(self.ks) > self.sentences_per_word // 2:
            raise ValueError(f"ks: {halves[0]} draws from half a pool, and every k is larger than that.")
        if 2 * max(self.added_ks, default=0) > self.sentences_per_word:
            raise ValueError(
                f"added_ks: {max(self.added_ks)} is more than half of sentences_per_word "
                f"({self.sentences_per_word})."
            )
        return self


class Nonce(LearnsWords):
    notebook = "05_nonce2vec"

    pool_size: Count
    alphas: SomeOf[Rate] = [1.0]
    epochs: SomeOf[Count] = [1]
    baselines: AnyOf[Literal["additive", "a_la_carte"]] = ["additive", "a_la_carte"]
    crossed_scorers: AnyOf[PoolScorerName] = []
    best_words: Whole = 0
    benchmarks: AnyOf[Literal["definitions", "chimeras"]] = []

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if given.keys() & _OTHER_POOLS:
            implied |= {"crossed_scorers": [], "benchmarks": []}
        return implied

    @property
    def crossed_pool_size(self) -> int:
        """The same share of the candidates as `pool_size` is of all the sentences, and enough for any k."""
        return max(self.pool_size // 4, *self.ks)

    @model_validator(mode="after")
    def _candidates_fit(self) -> Self:
        if self.crossed_scorers and 8 * self.crossed_pool_size > self.sentences_per_word:
            raise ValueError(
                f"crossed_scorers: they take {self.crossed_pool_size} sentences from half of a quarter of a "
                f"pool, so sentences_per_word must be at least {8 * self.crossed_pool_size}."
            )
        return self

    @model_validator(mode="after")
    def _pools_fit(self) -> Self:
        if max(self.ks) > self.pool_size:
            raise ValueError(f"ks: {max(self.ks)} is more than pool_size ({self.pool_size}).")
        if self.pool_size * 5 >= self.sentences_per_word:
            raise ValueError(
                f"pool_size: five pools of {self.pool_size} could use all of sentences_per_word "
                f"({self.sentences_per_word}), and leave none for the gold vectors."
            )
        return self


class LearningProcess(ScoresPools):
    notebook = "06_learning_process"

    learners: SomeOf[Literal["word2vec", "fasttext", "nonce2vec", "additive"]] = [
        "word2vec", "fasttext", "nonce2vec", "additive",
    ]  # fmt: skip
    curricula: SomeOf[Curriculum] = ["low", "random", "high"]
    pool_scorer: PoolScorerName | None = None
    probes_per_field: Count
    sentences_per_probe: Count
    test_contexts: Count
    exposures: SomeOf[Count]
    update_epochs: Count = 5
    buckets: Count
    nonce_alpha: Rate = 1.0
    fiction: bool = False

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if "pool_scorer" in given:
            implied["scorers"] = [given["pool_scorer"]]
        if "corpus" in given:
            implied["fiction"] = False
        return implied

    @model_validator(mode="after")
    def _exposures_fit(self) -> Self:
        if max(self.exposures) < 2:
            raise ValueError("exposures: the test of order needs at least 2.")
        if 4 * max(self.exposures) > self.sentences_per_probe:
            raise ValueError(
                f"exposures: {max(self.exposures)} is more than a quarter of sentences_per_probe "
                f"({self.sentences_per_probe}). A curriculum takes up to half of one of a pool's two domains."
            )
        return self


class BetterScorer(Parameters):
    notebook = "07_better_scorer"

    lesson_set: Literal["natural", "demo"] = "natural"
    lesson_words: Whole = 0
    more_labels: bool = True
    networks: Whole = 0
    lexicon_words: Annotated[Count, Field(ge=1000, le=300_000)] = 60_000
    baselines: AnyOf[Literal["length_chars", "mlm_entropy", "mpnet", "fast-1", "best-1"]] = [
        "length_chars", "mlm_entropy", "mpnet", "fast-1", "best-1",
    ]  # fmt: skip
    variants: bool = True
    shortlist_words: Whole = 0
    support_set: Literal["single", "demo"] = "single"
    guess_set: Literal["stories", "demo"] = "stories"
    test_passages: bool = True
    folds: Annotated[Count, Field(ge=2)]
    best_encoder: str = Field("FacebookAI/roberta-base", min_length=1)
    small_encoder: str = Field("sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    speed_sentences: Whole = 0
    text_megabytes: AnyOf[Annotated[Count, Field(le=300)]] = []

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        # With these two, the chapter downloads no data set.
        if given.get("support_set") == given.get("guess_set") == "demo":
            return {"lesson_set": "demo", "more_labels": False, "shortlist_words": 0}
        return {}

    @model_validator(mode="after")
    def _enough_to_time(self) -> Self:
        if 0 < self.speed_sentences < 128:
            raise ValueError("speed_sentences: give 0, or at least 128.")
        return self


class OwnWords(Parameters):
    notebook = "08_your_own_words"

    contexts: ExistingPath | None = None
    words: ExistingPath | None = None
    text: ExistingPath | None = None
    per_word: Annotated[Count, Field(le=100)] = 3
    scaffold: bool = False
    scorer: Annotated[str, PlainValidator(_loadable)] = "best"
    longest: Annotated[Count, Field(ge=4)] = 60
    allow_unsuitable: bool = False
    checks: AnyOf[Literal["usable_words", "right_sense", "screening", "blind_round", "timing"]] = [
        "blind_round", "timing",
    ]  # fmt: skip
    text_megabytes: AnyOf[Annotated[Count, Field(le=300)]] = []

    @model_validator(mode="after")
    def _text_has_words(self) -> Self:
        if self.text is not None and self.words is None:
            raise ValueError("`text` needs `words`. `ctxinfo preteach` makes a word list from a text.")
        return self


class Speed(Parameters):
    notebook = "09_speed"

    jobs: SomeOf[Literal["score", "cross_validate", "nonce"]] = ["score", "cross_validate", "nonce"]
    timed_on: Literal["real", "demo"] = "real"
    scales: SomeOf[Count] = [1]
    rivals: AnyOf[Literal["best-1", "fast-1"]] = []
    encoder: str = Field(min_length=1)
    timed_sentences: Annotated[Count, Field(ge=32, multiple_of=32)] = 1024
    timed_contexts: Annotated[Count, Field(ge=16)] = 64
    timed_words: Count = 30
    folds: Annotated[Count, Field(ge=2)] = 10
    dimensions: Count = 400


BY_NOTEBOOK: dict[str, type[Parameters]] = {
    model.notebook: model
    for model in (
        Datasets,
        Prediction,
        AttentionRanks,
        BatchCurricula,
        Nonce,
        LearningProcess,
        BetterScorer,
        OwnWords,
        Speed,
    )
}
