"""Identify an encoder's weights, and refuse an encoder that cannot be used, before any work starts."""

import errno
import json
from functools import cache
from pathlib import Path

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow.files import digest, file_sha256

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "camembert", "modernbert")
ELMO_PATTERNS = ("*options.json", "*weights.hdf5")
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES)

# The revision and the weights' SHA-256 of each encoder behind published rows. With these, the rows are found
# with no download, and a later commit by the encoder's makers changes nothing.
_KNOWN = {
    "google-bert/bert-base-cased": (
        "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
        "1d8bdcee6021e2c25f0325e84889b61c2eb26b843eef5659c247af138d64f050",
    ),
    "FacebookAI/roberta-base": (
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    "FacebookAI/roberta-large": (
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    ),
    "sentence-transformers/all-MiniLM-L6-v2": (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    "sentence-transformers/all-mpnet-base-v2": (
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
    ),
}
_REVISIONS = {name: revision for name, (revision, _) in _KNOWN.items()}
_CHECKSUMS = {name: checksum for name, (_, checksum) in _KNOWN.items()}


def revision_of(encoder: str) -> str:
    return _REVISIONS.get(encoder, "main")


def is_downloaded(encoder: str, name: str = "model.safetensors") -> bool:
    from huggingface_hub import try_to_load_from_cache

    return Path(encoder).is_dir() or isinstance(
        try_to_load_from_cache(encoder, name, revision=revision_of(encoder)), str
    )


def _cause(error: Exception) -> str:
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def damaged(encoder: str, part: str, error: Exception) -> UserError:
    from huggingface_hub import constants

    if Path(encoder).is_dir():
        remedy = "Save the encoder to that folder again."
    else:
        folder = Path(constants.HF_HUB_CACHE, f"models--{encoder.replace('/', '--')}")
        remedy = f"Delete {folder}, and run again with a connection to download it afresh."
    return UserError(f"The {part} of the encoder {encoder!r} cannot be read ({_cause(error)}). {remedy}")


def not_downloaded(encoder: str, part: str, error: Exception) -> UserError:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.LocalEntryNotFoundError):
        return UserError(
            f"Cannot get the encoder {encoder!r}: it is not downloaded yet, and Hugging Face cannot be "
            "reached. Try again with a connection, or name a folder that holds it."
        )
    if isinstance(error, errors.HfHubHTTPError | errors.HFValidationError):
        return UserError(
            f"Cannot get the encoder {encoder!r}, as a Hugging Face model or as a folder. "
            f"Check the name and the connection. ({_cause(error)})"
        )
    if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
        return UserError(
            f"Cannot save the encoder {encoder!r} in {constants.HF_HUB_CACHE}: {error.strerror}. "
            "Put that right, or set HF_HUB_CACHE to another folder."
        )
    return UserError(
        f"The download of the {part} of the encoder {encoder!r} broke off ({_cause(error)}). "
        "Try again with a steadier connection, or name a folder that holds the encoder."
    )


def encoder_file(encoder: str, name: str) -> Path | None:
    """A file of a folder or of a Hugging Face model, which is downloaded once. None if it has none."""
    from huggingface_hub import _CACHED_NO_EXIST, errors, hf_hub_download, try_to_load_from_cache

    if Path(encoder).is_dir():
        return Path(encoder, name) if Path(encoder, name).is_file() else None
    try:
        if known := try_to_load_from_cache(encoder, name, revision=revision_of(encoder)):
            return None if known is _CACHED_NO_EXIST else Path(known)
        return Path(hf_hub_download(encoder, name, revision=revision_of(encoder)))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # a broken transfer's class depends on the library's version and transport
        raise not_downloaded(encoder, name, error) from None


@cache
def weights_checksum(encoder: str) -> str:
    """Download the encoder if need be, check that it can be used, and hash its weights."""
    config = encoder_file(encoder, "config.json")
    if config is None:
        raise UserError(f"The encoder {encoder!r} has no config.json.")
    try:
        settings = json.loads(config.read_text(encoding="utf-8"))
    except ValueError as error:
        raise damaged(encoder, "config.json", error) from None
    if settings.get("model_type") not in FAMILIES or settings.get("is_decoder"):
        raise UserError(
            f"The encoder {encoder!r} is of type {settings.get('model_type')!r}. Use a masked encoder of "
            f"the BERT or RoBERTa family: {', '.join(FAMILIES)}."
        )
    if weights := encoder_file(encoder, "model.safetensors"):
        checksum = file_sha256(weights)
    elif index := encoder_file(encoder, "model.safetensors.index.json"):
        shards = sorted(set(json.loads(index.read_text(encoding="utf-8"))["weight_map"].values()))
        checksum = digest([file_sha256(encoder_file(encoder, shard) or Path(shard)) for shard in shards])
    else:
        raise UserError(
            f"The encoder {encoder!r} has no safetensors weights, and pickled ones are not loaded. "
            "If you trust it, save it to a folder with transformers' save_pretrained and name that folder."
        )
    if checksum != _CHECKSUMS.get(encoder, checksum):
        raise damaged(encoder, "weight file", ValueError(f"SHA-256 {checksum} is not the published one"))
    return checksum


def encoder_identity(encoder: str) -> dict[str, str]:
    checksum = _CHECKSUMS.get(encoder) or weights_checksum(encoder)
    return {"encoder": Path(encoder).name if Path(encoder).is_dir() else encoder, "weights": checksum[:16]}


def elmo_files(folder: Path) -> list[Path]:
    """The options file and the weights file."""
    found = [sorted(folder.glob(pattern)) for pattern in ELMO_PATTERNS]
    for pattern, paths in zip(ELMO_PATTERNS, found, strict=True):
        if len(paths) != 1:
            raise UserError(
                f"elmo_folder: {folder} should hold one file named {pattern}, and has {len(paths)}."
            )
    return [paths[0] for paths in found]


@cache
def elmo_identity(folder: Path) -> dict[str, str]:
    return {"encoder": "elmo", "weights": digest([file_sha256(path) for path in elmo_files(folder)])}
