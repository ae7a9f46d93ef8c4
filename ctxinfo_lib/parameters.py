"""Each notebook's parameters. Defaults that differ between profiles are in notebooks/profiles."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ctxinfo_lib.workflow.parameters import (
    AnyOf,
    Count,
    ExistingPath,
    Parameters,
    Rate,
    SomeOf,
    Whole,
    as_list,
)

if TYPE_CHECKING:
    from ctxinfo_lib.data.rated import RatedSet
    from ctxinfo_lib.scoring.setup import Setup

TrainingSet = Literal["single", "stories", "kapelner", "demo", "own"]
AnySet = Literal[TrainingSet, "passages", "peelle"]
ELMO_MODELS = ["elmo", "elmo_att", "elmo_att_lex"]
PlainModel = Literal[
    "mean", "length_words", "length_chars", "bow", "mlm_entropy",
    "bert", "bert_scaled", "bert_uniform", "bert_att", "elmo", "elmo_att",
]  # fmt: skip
Model = Literal[PlainModel, "forest_lex", "bert_att_lex", "elmo_att_lex"]
Task = Literal["simlex", "simverb", "wordsim"]
Curriculum = Literal["low", "non_high", "random", "non_low", "high"]


class _ReadsRatedSets(Parameters):
    table: ExistingPath | None = Field(
        None, description="your table of `word`, `context`, `rating`: the set `own`"
    )
    kapelner_folder: ExistingPath | None = Field(
        None, description="a folder with Kapelner's three files; they are downloaded unless it is given"
    )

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
    encoder: str = Field(
        min_length=1, description="a BERT- or RoBERTa-family model: a Hugging Face name or a folder"
    )
    device: str = Field(
        "auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$", description="`auto` takes a GPU if there is one"
    )
    loss: Literal["mae", "rmse", "mse"] = Field("mae", description="the neural models' loss")
    train_epochs: Count | None = Field(
        None, description="the neural models' epochs; 5 for sentences and 3 for passages unless given"
    )
    max_pieces: Annotated[Count, Field(ge=8)] = Field(
        258, description="longer contexts are read in a window around the target"
    )

    def setup(self) -> "Setup":
        from ctxinfo_lib.scoring.setup import Setup

        elmo_folder = getattr(self, "elmo_folder", None)
        return Setup(
            self.encoder, self.seed, self.device, self.loss, self.train_epochs, self.max_pieces, elmo_folder
        )


class _MayUseElmo(_TrainsNetworks):
    elmo_folder: ExistingPath | None = Field(
        None, description="a folder with ELMo's options and weights; adds the ELMo models"
    )

    @model_validator(mode="after")
    def _elmo_has_weights(self) -> Self:
        if self.elmo_folder is None and set(ELMO_MODELS) & set(self.names()):
            raise ValueError("The ELMo models need `elmo_folder`, a folder with ELMo's options and weights.")
        return self


class Datasets(_ReadsRatedSets):
    notebook = "01_datasets"

    datasets: SomeOf[AnySet] = Field(description="the sets to describe")
    repeats: Count = Field(100, description="random splits of the votes")


class Prediction(_MayUseElmo):
    notebook = "02_prediction"

    datasets: SomeOf[TrainingSet] = Field(description="the sets to cross-validate on")
    models: SomeOf[Model] = Field(description="the models to cross-validate")
    folds: Annotated[Count, Field(ge=2)] = Field(description="folds, grouped by word")
    test_sets: AnyOf[AnySet] = Field(description="further sets for cross-prediction, never trained on")
    transfer_models: AnyOf[PlainModel] = Field(description="the models to cross-predict with")
    memory_sizes: AnyOf[Count] = Field(
        [], description="synthetic passages in the memory benchmark; none skips it"
    )

    @classmethod
    def implied(cls, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given, defaults)
        if "elmo_folder" in given:
            implied["models"] = list(dict.fromkeys(defaults["models"] + ELMO_MODELS))
        if "models" in given:
            implied["transfer_models"] = [
                m for m in defaults["transfer_models"] if m in as_list(given["models"])
            ]
        return implied


class AttentionRanks(_MayUseElmo):
    notebook = "03_attention_ranks"

    datasets: SomeOf[TrainingSet] = Field(description="the sets to train the attention model on")
    relations: Literal["evalution", "demo"] = Field(description="the relation sentences")
    per_relation: Whole = Field(description="rows sampled from each relation; 0 takes them all")
    occlusion: bool = Field(True, description="also find clues by leaving out one word at a time")


class _LearnsWords(_TrainsNetworks):
    corpus: Literal["wikipedia", "demo"] | ExistingPath = Field(
        union_mode="left_to_right", description="`wikipedia`, `demo`, or your file or folder"
    )
    wikipedia_files: Annotated[Count, Field(le=400)] = Field(
        400, description="how many of the 400 files to read"
    )
    tasks: SomeOf[Task] = Field(description="the similarity tasks")
    train: TrainingSet = Field(description="the set that the scorers are fitted to")
    scorers: SomeOf[Literal["bert_att", "length_chars"]] = Field(
        ["bert_att"], description="what scores the sentences"
    )
    curricula: SomeOf[Curriculum] = Field(
        ["low", "non_high", "random", "non_low", "high"], description="the curricula"
    )
    ks: SomeOf[Count] = Field(description="sentences for each word")
    sentences_per_word: Count = Field(
        description="sentences sampled and scored for each word; words with fewer are left out"
    )
    max_words: Whole = Field(description="target words for each task; 0 takes all that have enough sentences")
    background_words: Count = Field(description="the most words that a background model reads")
    dimensions: Count = Field(400, description="the width of the word vectors")
    min_count: Count = Field(50, description="rarer words are left out of the background")
    background_epochs: Count = Field(5, description="passes over the background")
    repeats: Count = Field(description="seeds for each condition, counted from `seed`")


class BatchCurricula(_LearnsWords):
    notebook = "04_batch_curricula"

    learners: SomeOf[Literal["word2vec", "fasttext"]] = Field(
        ["word2vec", "fasttext"], description="the learners"
    )
    update_epochs: Count = Field(5, description="passes over a curriculum")
    buckets: Count = Field(description="FastText's n-gram buckets")
    plain_update: bool = Field(False, description="update with a minimum count of 0, as the paper does")

    @model_validator(mode="after")
    def _ks_fit(self) -> Self:
        if max(self.ks) > self.sentences_per_word:
            raise ValueError(
                f"ks: {max(self.ks)} is more than sentences_per_word ({self.sentences_per_word})."
            )
        return self


class Nonce(_LearnsWords):
    notebook = "05_nonce2vec"

    pool_size: Count = Field(description="sentences held out for each word and curriculum")
    alphas: SomeOf[Rate] = Field([1.0], description="Nonce2Vec's starting learning rates")
    epochs: SomeOf[Count] = Field([1], description="passes over a word's sentences")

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


BY_NOTEBOOK: dict[str, type[Parameters]] = {
    model.notebook: model for model in (Datasets, Prediction, AttentionRanks, BatchCurricula, Nonce)
}
