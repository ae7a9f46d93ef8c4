"""What notebooks accept, from a profile and from the user. Their parameters cells explain the names."""

import ast
import os
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
)

from ctxinfo_lib.data.similarity import task_name
from ctxinfo_lib.errors import UserError, unknown_name
from ctxinfo_lib.learning.curricula import CURRICULA, curriculum_name
from ctxinfo_lib.models.setup import ELMO_MODELS, MODELS, Setup
from ctxinfo_lib.own_code import Named, named, source_of
from ctxinfo_lib.scorers.naming import ScorerName
from ctxinfo_lib.workflow import layout, notebooks

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ctxinfo_lib.data.rated import RatedSet

TrainingSet = Literal[
    "single", "natural", "natural_passages", "natural_more", "stories", "kapelner", "demo", "own"
]
AnySet = Literal[TrainingSet, "passages", "peelle"]
_LONGEST_EXAMPLE = 30  # words that a panel can label


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _as_list(value: Any) -> Any:
    """papermill leaves "[2,4,6]" as text. "2,4,6" and a lone value are lists too."""
    if not isinstance(value, str):
        return value if isinstance(value, Iterable) else [value]
    text = value.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip().removesuffix(",")
    return [item.strip().strip("'\"") for item in text.split(",")] if text else []


def _as_sentences(value: Any) -> Any:
    """Sentences hold commas, so these are parted by bars."""
    return [part.strip() for part in value.split("|")] if isinstance(value, str) else value


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("lists a value twice")
    return values


def _as_path(value: Any) -> Any:
    if value == "":
        raise ValueError("should be a path")
    # papermill makes a number of a folder named 2024.
    is_name = isinstance(value, str | Path) or type(value) is int
    return Path(str(value)).expanduser().absolute() if is_name else value


def _exists(path: Path) -> Path:
    if not path.exists():
        raise ValueError("does not exist")
    return path


def _has_one_blank(sentence: str) -> str:
    from ctxinfo_lib.text.masking import target_spans
    from ctxinfo_lib.text.words import words

    if len(target_spans(sentence)) != 1 or not 1 <= len(words(sentence)) <= _LONGEST_EXAMPLE:
        raise ValueError(
            f"needs one blank, such as ___, and 1 to {_LONGEST_EXAMPLE} other words. Put | between sentences"
        )
    return sentence


def _name(resolve: Any) -> PlainValidator:
    def validate(value: Any) -> str:
        try:
            return resolve(value)
        except UserError as error:
            raise ValueError(str(error).removesuffix(".")) from None

    return PlainValidator(validate)


def _scorer_or(*built_in: str) -> PlainValidator:
    """A scorer that `load_scorer` opens becomes `Named`."""

    def resolve(value: Any) -> str:
        if value in built_in:
            return value
        try:
            scorer = ScorerName.of(str(source_of(value)))
        except UserError as error:
            raise UserError(
                f"{error} These also do here: {', '.join(built_in)}" if built_in else str(error)
            ) from None
        if scorer.function:
            scorer.load()  # a fault in it should not wait for the corpus to be read
            return scorer.function
        # A saved scorer's file may be called `bert_att`.
        label = f"./{scorer.label}" if scorer.label in built_in else scorer.label
        return named(label, value if value == scorer.label == scorer.file.stem else str(scorer.file))

    return _name(resolve)


Item = TypeVar("Item")
Whole = Annotated[int, BeforeValidator(_not_a_flag), Field(ge=0, lt=2**31)]
Count = Annotated[int, BeforeValidator(_not_a_flag), Field(ge=1, lt=2**40)]
Rate = Annotated[float, BeforeValidator(_not_a_flag), Field(gt=0, allow_inf_nan=False)]
AnyOf = Annotated[list[Item], BeforeValidator(_as_list), AfterValidator(_distinct)]
SomeOf = Annotated[AnyOf[Item], Field(min_length=1)]
NewPath = Annotated[Path, BeforeValidator(_as_path)]
ExistingPath = Annotated[NewPath, AfterValidator(_exists)]
Encoder = Annotated[str, Field(min_length=1)]
PoolScorer = Annotated[str, _scorer_or("bert_att", "bert_scaled", "length_chars")]
Examples = Annotated[
    list[Annotated[str, AfterValidator(_has_one_blank)]],
    BeforeValidator(_as_sentences),
    Field(min_length=1, max_length=12),
]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Values(BaseModel):
    """Every parameter, with its value in the profile `quick` unless that gives a notebook another."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    profile: str = "quick"
    out: NewPath | None = None
    only: AnyOf[str] = []
    fresh: bool | None = None
    recompute: bool = False
    keep_rows: bool = False
    workers: Count | None = None
    scheduler: Annotated[str, Field(pattern=r"^(\w+://)?\S+:\d+$")] | None = None
    seed: Whole = 0

    # Rated sets and networks
    table: ExistingPath | None = None
    kapelner_folder: ExistingPath | None = None
    elmo_folder: ExistingPath | None = None
    datasets: SomeOf[AnySet] = ["single"]
    train: TrainingSet = "single"
    encoder: Encoder = "google-bert/bert-base-cased"
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    loss: Literal["mae", "rmse", "mse"] = "mae"
    train_epochs: Count | None = None
    max_pieces: Annotated[Count, Field(ge=8)] = 258

    # 01 to 03
    vote_splits: Count = 100
    models: SomeOf[Annotated[str, _scorer_or(*MODELS)]] = [
        "mean", "length_words", "length_chars", "bow", "forest_lex", "bert", "bert_scaled", "bert_att",
    ]  # fmt: skip
    folds: Annotated[Count, Field(ge=2)] = 3
    test_sets: AnyOf[AnySet] = ["passages"]
    relations: Literal["evalution", "demo"] = "evalution"
    per_relation: Whole = 30
    occluded_contexts: Annotated[Count, Field(ge=2)] = 30
    examples: Examples = [
        "My cousin said that the other one was ___ too.",
        "The old branch was ___ and snapped in the wind.",
        "Unlike soft rubber, glass is ___ and shatters when dropped.",
    ]

    # 04 to 06
    corpus: Literal["wikipedia", "demo"] | ExistingPath = Field(
        default="wikipedia", union_mode="left_to_right"
    )
    wikipedia_files: Annotated[Count, Field(le=400)] = 60
    background_words: Count = 2_000_000
    background_epochs: Count = 5
    dimensions: Count = 200
    min_count: Count = 20
    buckets: Count = 200_000
    tasks: SomeOf[Annotated[str, _name(task_name)]] = ["simlex"]
    sentences_per_word: Count = 32
    max_words: Whole = 100
    scorers: SomeOf[PoolScorer] = ["fast"]
    learners: SomeOf[Literal["word2vec", "fasttext", "nonce2vec", "additive"]] = ["word2vec", "fasttext"]
    curricula: SomeOf[Annotated[str, _name(curriculum_name)]] = list(CURRICULA)
    ks: SomeOf[Count] = [1, 2, 4, 8, 16, 32]
    repeats: Count = 3
    update_epochs: Count = 5
    plain_update: bool = False
    added_ks: AnyOf[Count] = [4, 16]
    pool_size: Count = 10
    alphas: SomeOf[Rate] = [1.0]
    epochs: SomeOf[Count] = [1]
    baselines: AnyOf[Literal["additive", "a_la_carte"]] = ["additive", "a_la_carte"]
    crossed_scorers: AnyOf[PoolScorer] = []
    probes_per_field: Count = 4
    sentences_per_probe: Count = 64
    test_contexts: Count = 10
    exposures: SomeOf[Count] = [1, 4, 16]
    nonce_alpha: Rate = 1.0

    # 07
    controls: AnyOf[Literal["fast-1", "best-1"]] = ["fast-1"]
    lesson_set: Literal["natural", "demo"] = "natural"
    lesson_words: Whole = 50
    more_labels: bool = False
    networks: Whole = 1
    lexicon_words: Annotated[Count, Field(ge=1000, le=300_000)] = 20_000
    support_set: Literal["single", "demo"] = "single"
    guess_set: Literal["stories", "demo"] = "stories"
    best_encoder: Encoder = "FacebookAI/roberta-base"
    large_encoder: Encoder | None = None
    small_encoder: Encoder = "sentence-transformers/all-MiniLM-L6-v2"

    # 08
    words: ExistingPath | None = None
    text: ExistingPath | None = None
    contexts: ExistingPath | None = None
    per_word: Annotated[Count, Field(le=100)] = 3
    scaffold: bool = False
    scorer: Annotated[str, _scorer_or()] = "best"
    longest: Annotated[Count, Field(ge=4)] = 60
    allow_unsuitable: bool = False

    # 09
    jobs: SomeOf[Literal["score", "cross_validate", "nonce", "pick"]] = ["score", "cross_validate", "nonce"]
    timed_on: Literal["real", "demo"] = "real"
    timed_sentences: Annotated[Count, Field(ge=32, multiple_of=32)] = 512
    timed_contexts: Annotated[Count, Field(ge=16)] = 32
    timed_words: Count = 30


# Where a notebook takes fewer values than the parameter's type does.
_CHOICES = {
    ("02_prediction", "datasets"): get_args(TrainingSet),
    ("03_attention_ranks", "datasets"): get_args(TrainingSet),
    ("04_batch_curricula", "learners"): ("word2vec", "fasttext"),
}
_ABOUT_THE_RUN = {"profile", "out", "fresh", "recompute", "keep_rows", "workers", "scheduler"}
_BRING_TEXT = ("table", "corpus", "tasks", "examples", "words", "text", "contexts")


def _validated(values: Mapping[str, Any], notebook: str) -> Values:
    try:
        return Values.model_validate(values)
    except ValidationError as error:
        problems = {}
        for problem in error.errors():
            name, message = (
                problem["loc"][0],
                problem["msg"].removeprefix("Value error, ").removeprefix("Input "),
            )
            if problem["input"] is None:
                problems[name] = f"{name}: this profile needs a value for it."
            else:
                problems[name] = f"{name} = {problem['input']!r}: {message}."
        raise UserError(f"Bad parameter for {notebook}. {' '.join(problems.values())}") from None


class Parameters(Values):
    """One notebook's values, and the blocks of its grids."""

    notebook: str
    names: list[str]  # the parameters that it has
    given: set[str]  # those that the user set
    size: str  # the shipped profile that `profile` is, or builds on
    blocks: dict[str, list[dict[str, Any]]]
    set_later: dict[str, set[str]]  # for a grid, the parameters that were set on top of its blocks

    @property
    def is_fresh(self) -> bool:
        return self.size in ("demo", "quick") if self.fresh is None else self.fresh

    @property
    def worker_count(self) -> int:
        return self.workers or min(_cores(), 4)

    def grid(self, name: str, **axes: str) -> list[dict[str, Any]]:
        """The conditions in the profile's blocks of this name: in each block, every combination of values.

        `axes` gives the parameter behind an axis, as in `scorer="scorers"`. It fills the axis in a block that
        lacks it, and replaces it in every block if the user set it. The axis `seeds` counts from `seed`.
        """
        shipped = [_profile(size, self.notebook)["grid"].get(name, []) for size in layout.PROFILES]
        known = {*axes, *(axis for blocks in shipped for block in blocks for axis in block)}
        conditions = []
        for block in self.blocks.get(name, []):
            for axis in block.keys() - known:
                raise unknown_name(f"axis of the grid {name}", axis, sorted(known))
            values = {}
            for axis, parameter in axes.items():
                source: Values = self
                if axis in block and parameter not in self.given | self.set_later.get(name, set()):
                    source = _validated({parameter: block[axis]}, self.notebook)
                values[axis] = getattr(source, parameter)
            values |= {axis: value for axis, value in block.items() if axis not in axes}
            if "seeds" in values:
                values["seed"] = list(range(self.seed, self.seed + values.pop("seeds")))
            lists = [value if isinstance(value, list) else [value] for value in values.values()]
            conditions += [dict(zip(values, one, strict=True)) for one in product(*lists)]
        return list({repr(sorted(one.items())): one for one in conditions}.values())

    def recorded(self) -> dict[str, Any]:
        names = [name for name in self.names if name not in _ABOUT_THE_RUN]
        dumped = self.model_dump(mode="json", include=set(names))
        return {name: dumped[name] for name in names}

    def own_text(self) -> list[str]:
        """The parameters that bring text of the user's own, which a page or a row may then quote."""
        found = []
        for name in (name for name in _BRING_TEXT if name in self.names):
            value = getattr(self, name)
            if name == "tasks":
                is_own = any(isinstance(task, Named) for task in value)
            elif name == "examples":
                is_own = value != Values().examples
            else:
                is_own = isinstance(value, Path)
            if is_own:
                found.append(name)
        return found

    def rated_set(self, name: str) -> "RatedSet":
        from ctxinfo_lib.data.rated import rated_set

        return rated_set(name, self.table, self.kapelner_folder)

    def has_model_labels(self, scorer: str) -> bool:
        """Whether one of our scorers learned from model-labelled ratings. Of a user's we cannot know."""
        if scorer in ("bert_att", "bert_scaled"):
            return self.train.startswith(("natural", "demo"))
        return scorer in ("fast", "best", "best-large")

    def setup(self) -> Setup:
        return Setup(
            self.encoder,
            self.seed,
            self.device,
            self.loss,
            self.train_epochs,
            self.max_pieces,
            self.elmo_folder,
        )


def _conflicts(p: Parameters) -> Iterable[str]:
    for (notebook, name), choices in _CHOICES.items():
        for value in getattr(p, name) if notebook == p.notebook else []:
            if value not in choices:
                yield f"{name} = {value!r}: should be one of {', '.join(choices)}."
    if "table" in p.names and ("own" in [*p.datasets, *p.test_sets, p.train]) != (p.table is not None):
        yield "The set `own` and the parameter `table` go together: give both or neither."
    if p.elmo_folder is None and set(ELMO_MODELS) & set(p.models):
        yield "The ELMo models need `elmo_folder`, a folder with ELMo's options and weights."
    if p.notebook == "02_prediction" and any("_lex" in one["model"] for one in p.grid("transfer")):
        yield "transfer: lexical features differ between sets, so a model that uses them cannot cross over."
    if p.text and not p.words:
        yield "`text` needs `words`. `ctxinfo preteach` makes a word list from a text."
    size = p.sentences_per_word
    if p.notebook == "04_batch_curricula":
        if max(p.ks) > size:
            yield f"ks: {max(p.ks)} is more than sentences_per_word ({size})."
        if 2 * max(p.added_ks, default=0) > size:
            yield f"added_ks: {max(p.added_ks)} is more than half of sentences_per_word ({size})."
        if 2 * min(p.ks) > size and {"non_low", "non_high"} & set(p.curricula):
            yield "ks: non_low and non_high draw from half a pool, and every k is larger than that."
    if p.notebook == "05_nonce2vec":
        if max(p.ks) > p.pool_size:
            yield f"ks: {max(p.ks)} is more than pool_size ({p.pool_size})."
        if p.pool_size * len(CURRICULA) >= size:
            yield f"pool_size: pools of {p.pool_size} may leave no gold sentence of {size}."
        if p.crossed_scorers and (needed := 8 * max(p.pool_size // 4, *p.ks)) > size:
            yield f"crossed_scorers: these need a sentences_per_word of at least {needed}."
    if p.notebook == "06_learning_process" and not 2 <= max(p.exposures) <= p.sentences_per_probe // 4:
        yield "exposures: the largest must be from 2 to a quarter of sentences_per_probe."


def _implied(notebook: str, given: Mapping[str, Any], profile: Mapping[str, Any]) -> dict[str, Any]:
    """A file or an encoder that the user gives would otherwise go unused."""
    implied: dict[str, Any] = {}
    if "kapelner_folder" in given and "kapelner" not in profile["datasets"]:
        implied = {"datasets": ["kapelner"], "train": "kapelner"}
    if "table" in given:
        implied = {"datasets": ["own", *implied.get("datasets", [])], "train": "own"}
    trains = given.keys() & {"table", "kapelner_folder", "train", "encoder"}
    if trains and notebook in ("04_batch_curricula", "05_nonce2vec") and "bert_att" not in profile["scorers"]:
        implied["scorers"] = list(dict.fromkeys([*profile["scorers"], "bert_scaled", "bert_att"]))
    return implied


def _profile(name: str, notebook: str) -> dict[str, Any]:
    """A profile's values for a notebook, and also `grid`, `size` and `set_later`."""
    is_shipped = name in layout.PROFILES
    path = layout.sources() / f"notebooks/profiles/{name}.yml" if is_shipped else Path(name).expanduser()
    if not path.is_file():
        raise unknown_name("profile", name, layout.PROFILES)
    try:
        content = yaml.safe_load(path.read_bytes())
        own = {**content.get("all", {}), **content.get(notebook, {})}
        grid = {**own.pop("grid", {})}
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise UserError(f"{name} is not a profile: {error}") from None
    for section in content.keys() - {"base", "all", *layout.notebook_names()}:
        raise unknown_name("section of a profile", str(section), ["base", "all", *layout.notebook_names()])
    check_names(own, Values.model_fields)
    if is_shipped:
        return dict(Values()) | own | {"grid": grid, "size": name, "set_later": {}}

    if content.get("base") not in layout.PROFILES:
        raise UserError(f"The profile {name} needs a line such as `base: quick`.")
    grids = notebooks.grids_of(_source(notebook))
    for key, blocks in grid.items():
        if key not in grids:
            raise unknown_name(f"grid of {notebook}", key, grids)
        if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
            raise UserError(
                f"In {name}, the grid {key} should be a list of blocks, such as `- {{seeds: 2}}`."
            )
    base = _profile(content["base"], notebook)
    set_later = {key: set(own) for key in base["grid"].keys() - grid.keys()}
    return base | own | {"grid": base["grid"] | grid, "set_later": set_later}


def _source(notebook: str) -> "NotebookNode":
    return notebooks.read(layout.notebook_path(layout.sources(), notebook))


def names_of(notebook: str) -> list[str]:
    return list(notebooks.parameters_of(_source(notebook)))


def check_names(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(dict.fromkeys(known))
    for name in (name for name in given if name not in known):
        raise UserError(
            f"{unknown_name('parameter', name, known)} CHANGELOG.md lists those that were removed."
        )


def defaults_of(notebook: str) -> dict[str, Any]:
    """What the notebook's parameters cell shows."""
    values = _profile("quick", notebook)
    return {name: values[name] for name in names_of(notebook) if name in Values.model_fields}


def resolve(notebook: str, given: Mapping[str, Any]) -> Parameters:
    """The user's values, and the profile's for the rest. A value of None stands for the profile's."""
    check_names(given, names_of(notebook))
    names = list(defaults_of(notebook))  # any other variable in the cell is the user's own
    given = {name: value for name, value in given.items() if name in names and value is not None}
    profile = str(given.get("profile", "quick"))
    values = _profile(profile, notebook)
    given = {
        name: value for name, value in _implied(notebook, given, values).items() if name in names
    } | given
    chosen = {name: given.get(name, values[name]) for name in names} | {"profile": Path(profile).stem}
    p = Parameters.model_construct(
        **dict(_validated(chosen, notebook)),
        notebook=notebook,
        names=names,
        given=set(given),
        size=values["size"],
        blocks=values["grid"],
        set_later=values["set_later"],
    )
    if conflicts := list(_conflicts(p)):
        raise UserError(f"Bad parameter for {notebook}. {' '.join(conflicts)}")
    if p.only:
        tables = [table for name in layout.notebook_names() for table in notebooks.tables_of(_source(name))]
        for table in set(p.only) - set(tables):
            raise unknown_name("table", table, dict.fromkeys(tables))
    return p


def from_notebook(notebook: str, namespace: Mapping[str, Any]) -> Parameters:
    """The user has set a parameter if it differs from the default, or stands in papermill's cell."""
    given = {
        name: namespace[name] for name, usual in defaults_of(notebook).items() if namespace[name] != usual
    }
    injected = [cell for cell in namespace["In"] if cell.startswith("# Parameters\n")]
    for node in ast.walk(ast.parse(injected[-1] if injected else "")):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            given[node.id] = namespace[node.id]
    return resolve(notebook, given)
