"""The models by name, and the settings that determine each one. Loads no model."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctxinfo_lib.encoders.checkpoints import elmo_identity, encoder_identity
from ctxinfo_lib.errors import UserError

if TYPE_CHECKING:
    from ctxinfo_lib.data.rated import RatedSet

BASELINES = ("mean", "length_words", "length_chars", "bow", "forest_lex", "mlm_entropy")
BERT_MODELS = (
    "bert",
    "bert_tuned",
    "bert_scaled",
    "bert_scaled_lex",
    "bert_uniform",
    "bert_att",
    "bert_att_lex",
)
ELMO_MODELS = ("elmo", "elmo_scaled", "elmo_scaled_lex", "elmo_att", "elmo_att_lex")
MODELS = (*BASELINES, *BERT_MODELS, *ELMO_MODELS)

BATCH_SIZE = 16
LEARNING_RATES = {"bert": 3e-5, "elmo": 1e-3}
# `bert_tuned` tries these rates, each for up to so many epochs.
TUNING_RATES, TUNING_EPOCHS = (3e-5, 1e-4, 3e-4), 8
# (rate, epochs) on `natural_passages`: the lowest error on its `dev` words, in Experiment 1's table `tuning`.
# The models that pool over the context take `bert_scaled`'s.
PASSAGE_SCHEDULES = {"bert": (3e-4, 2), "bert_scaled": (1e-4, 3)}
_LONGEST_FOR_ELMO = 160  # the authors pad passages to so many tokens, and to 258 of BERT's pieces


def padded_length(model: str, rated: "RatedSet") -> int:
    """The constant that the released attention block divides by."""
    return min(rated.padded_length, _LONGEST_FOR_ELMO) if model in ELMO_MODELS else rated.padded_length


@dataclass(frozen=True)
class Setup:
    encoder: str
    seed: int = 0
    device: str = "auto"
    loss: str = "mae"
    epochs: int | None = None  # None: the set's own
    max_pieces: int = 258
    elmo_folder: Path | None = None
    rate: float | None = None  # likewise

    def trying(self, rate: float) -> "Setup":
        """For one of the rates that tuning tries."""
        return replace(self, rate=rate, epochs=self.epochs or TUNING_EPOCHS)

    def schedule(self, model: str, rated: "RatedSet") -> tuple[float, int]:
        """A network's learning rate and epochs."""
        family = model.partition("_")[0]
        rate, epochs = LEARNING_RATES[family], rated.epochs
        if family == "bert" and rated.name == "natural_passages":
            rate, epochs = PASSAGE_SCHEDULES.get(model, PASSAGE_SCHEDULES["bert_scaled"])
        return self.rate or rate, self.epochs or epochs

    def identity(self, family: str) -> dict[str, Any]:
        """What determines the frozen output of the `bert` or the `elmo` encoder."""
        if family == "bert":
            return encoder_identity(self.encoder) | {"max_pieces": self.max_pieces}
        if self.elmo_folder is None:
            raise UserError("The ELMo models need `elmo_folder`, a folder with ELMo's options and weights.")
        return elmo_identity(self.elmo_folder) | {"max_pieces": self.max_pieces}

    def settings(self, model: str, rated: "RatedSet") -> dict[str, Any]:
        """Everything that determines `model` when it is fitted to rows of `rated`."""
        # The two versions only spell the published keys, and never change.
        found: dict[str, Any] = {"data": rated.checksum}
        if model in BASELINES:
            found["baseline_version"] = 1
            if model == "forest_lex":
                found["seed"] = self.seed
            if model == "mlm_entropy":
                found |= self.identity("bert")
            return found

        found |= self.identity(model.partition("_")[0])
        found |= {"network_version": 1, "seed": self.seed, "loss": self.loss, "batch_size": BATCH_SIZE}
        found["learning_rate"], found["epochs"] = self.schedule(model, rated)
        if model == "bert_tuned":
            found["learning_rate"], found["epochs"] = TUNING_RATES, self.epochs or TUNING_EPOCHS
        if "_scaled" in model:
            found["padded_length"] = padded_length(model, rated)
        return found
