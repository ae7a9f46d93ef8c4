"""The project's own ratings, all model-labelled: of natural text, which they point into, and of contrasts."""

import csv
import lzma
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from ctxinfo_lib.data import clear
from ctxinfo_lib.data.download import checksum_of, fetch, sources_of
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.text.words import lemma
from ctxinfo_lib.workflow.files import digest, file_sha256

RATINGS = Path(__file__).with_name("ratings")
TOP_RATING = 9
FALSEHOOD_ROLES = ("definition", "false_definition", "cause", "reversed_cause")
_SHUFFLED_SHARE = 0.3  # of its label that a context keeps: its words still hint at a topic
_SOURCES = {"wiki": "wikipedia", "fiction": "chilit", "web": "web", "school": "clear"}
# The web pages come tokenised. Left so, a model could tell their genre from their spaces.
_TOKENISED = [
    (re.compile(r" (?=[.,;:!?%)\]]|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b)|(?<=[(\[$£]) "), ""),
    (re.compile(r'" ([^"]*?) "'), r'"\1"'),
    (re.compile(r"(?<=[“‘]) | (?=[”’](?:\W|$))"), ""),
]


def ratings(name: str) -> pd.DataFrame:
    """A committed table: `natural`, `natural_more`, `contrasts`, or a check such as `passages`."""
    path = RATINGS / f"{name}.tsv"
    missing = {"second_rating": [""]}
    return pd.read_csv(
        path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=missing, dtype={"row": str}
    )


def checksum(name: str) -> str:
    file = RATINGS / f"{name.removesuffix('_passages')}.tsv"
    return digest([file_sha256(file), *map(checksum_of, _SOURCES.values())])


def untokenised(context: str) -> str:
    for pattern, replacement in _TOKENISED:
        context = pattern.sub(replacement, context)
    return context


def texts_of(genre: str, file: str) -> dict[str, str]:
    """By the `row` that the ratings name, which is empty for a file that is one text."""
    if genre == "school":
        return {number: row["Excerpt"] for number, row in clear.rows_by_number().items()}
    source = next(source for source in sources_of(_SOURCES[genre]) if source.path.endswith(f"/{file}"))
    content = fetch(source).read_bytes()
    if genre == "web":
        content = lzma.decompress(content)
    return {"": content.decode("utf-8")}


def context_checksum(context: str) -> str:
    return f"{zlib.crc32(context.encode()):08x}"


def with_contexts(table: pd.DataFrame) -> pd.DataFrame:
    """Add the `context` that each row points to by its `genre`, `file`, `row`, `start`, `end` and `crc32`."""
    contexts = {}
    for (genre, file), rows in table.groupby(["genre", "file"]):
        texts = texts_of(genre, file)
        for row in rows.itertuples():
            contexts[row.Index] = " ".join(texts[row.row][row.start : row.end].split())
            if context_checksum(contexts[row.Index]) != row.crc32:
                raise UserError(f"{file} does not hold the context that was rated for {row.word!r}.")
    return table.assign(context=pd.Series(contexts))


def read(name: str = "natural") -> pd.DataFrame:
    """`natural`; `natural_passages`, its passages outside the `test` part; or `natural_more`."""
    if name == "natural_passages":
        table = with_contexts(ratings("natural").query("kind == 'passage' and part != 'test'"))
    else:
        table = with_contexts(ratings(name))
    is_web = table["genre"] == "web"
    table.loc[is_web, "context"] = table.loc[is_web, "context"].map(untokenised)
    return table.drop(columns=["file", "row", "start", "end", "crc32"])


def file_checksum(name: str) -> str:
    return file_sha256(RATINGS / f"{name}.tsv")[:16]


def shuffled(table: pd.DataFrame) -> pd.DataFrame:
    """The same contexts with their words in a random order. The capital and the last stop stay put."""

    def shuffle(text: str) -> str:
        body = text.rstrip(".!?\"'”’")
        random = np.random.default_rng(zlib.crc32(text.encode()))
        mixed = " ".join(random.permutation((body[:1].lower() + body[1:]).split()))
        return mixed[:1].upper() + mixed[1:] + text[len(body) :]

    return table.assign(
        text=table["text"].map(shuffle), label=table["label"] * _SHUFFLED_SHARE, clues="", role="shuffled"
    )


def contrasts(name: str = "contrasts") -> pd.DataFrame:
    """Model-written contexts for what natural text lacks: `contrasts`, or `falsehoods`.

    Columns `word`, `lemma`, `part`, `role`, `text` (masked), `label` and `clues`. No role comes twice.
    """
    table = ratings(name)
    table["text"] = list(map(mask, table.pop("context"), table["word"]))
    table["label"], table["lemma"] = table.pop("rating") / TOP_RATING, table["word"].map(lemma)
    if name == "falsehoods":
        return table
    return pd.concat([table, shuffled(table[table["role"] == "true"])], ignore_index=True)
