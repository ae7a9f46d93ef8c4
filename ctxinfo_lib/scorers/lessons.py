"""The rated contexts that `best` and `fast` learn from, and those that test them."""

import math
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ctxinfo_lib.data import natural
from ctxinfo_lib.data.rated import RatedSet, rated_set

_COLUMNS = ["word", "lemma", "text", "label", "clues", "role", "used"]


def _some_words(table: pd.DataFrame, limit: int) -> pd.DataFrame:
    """An even sample of the words, with all their rows `used`. A limit of 0 keeps every word."""
    if limit:
        words = sorted(set(table["lemma"]), key=lambda word: zlib.crc32(word.encode()))
        table = table[table["lemma"].isin(words[:limit])]
    return table.assign(used=True)


@dataclass(frozen=True)
class Lessons:
    """Names the contexts, and loads nothing until `tables` is called."""

    rated: RatedSet
    parts: bool = True  # learn from the `train` part alone
    with_more: bool = False  # add `natural_more`
    with_contrasts: bool = False  # add the written contrasts, and shuffled sentences
    with_falsehoods: bool = False  # add false definitions and reversed causes, beside true ones
    max_words: int = 0  # in each part of each set

    @property
    def on_guide(self) -> bool:
        """Whether the ratings follow our guide's scale of 0 to 9."""
        return self.rated.name.startswith("natural")

    @property
    def settings(self) -> dict[str, Any]:
        sets = [self.rated.checksum]
        if self.with_more:
            sets.append(rated_set("natural_more").checksum)
        if self.with_contrasts:
            sets.append(natural.file_checksum("contrasts"))
        if self.with_falsehoods:
            sets.append(natural.file_checksum("falsehoods"))
        return {"trained_on": sets, "parts": self.parts, "max_words": self.max_words}

    def part(self, name: str) -> pd.DataFrame:
        """A table to read, in which the rows of the part `name` are `used`."""
        table = self.rated.load()
        if "part" in table:
            return _some_words(table[table["part"] == name], self.max_words)
        # A set with no parts is small, and is read once as a whole.
        turn = pd.factorize(table["lemma"])[0] % 5
        return table.assign(used=np.select([turn == 3, turn == 4], ["dev", "test"], "train") == name)

    def contrasts(self, part: str, name: str = "contrasts") -> pd.DataFrame:
        table = natural.contrasts(name)
        # A word has eleven of these, and they teach habits, so a small run needs fewer words.
        return _some_words(table[table["part"] == part], math.ceil(self.max_words / 4))

    @lru_cache(maxsize=4)  # noqa: B019 (it is frozen, and there are few)
    def tables(self) -> list[pd.DataFrame]:
        """Each has `word`, `lemma`, `text`, `label`, `clues`, `role` and `used`."""
        found = [self.part("train") if self.parts else self.rated.load().assign(used=True)]
        if self.with_more:
            found.append(_some_words(rated_set("natural_more").load(), self.max_words))
        if self.with_contrasts:
            found.append(self.contrasts("train"))
        if self.with_contrasts and self.on_guide:
            helpful = found[0].query("label > 0.6 and kind == 'sentence'")
            found.append(natural.shuffled(helpful[::8]))
        if self.with_falsehoods:
            found.append(self.contrasts("train", "falsehoods"))
        return [table.reindex(columns=_COLUMNS, fill_value="") for table in found]
