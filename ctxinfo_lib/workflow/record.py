"""The record of a notebook's last run."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow import layout
from ctxinfo_lib.workflow.files import write_text
from ctxinfo_lib.workflow.tables import Groups, read_table, unedited

FORMAT = 4

Stamps = dict[str, list[str]]  # a fingerprint of code -> the checksums of conditions' rows


@dataclass
class Record:
    profile: str
    parameters: dict[str, Any]
    versions: dict[str, str]
    asked: dict[str, list[str]] = field(default_factory=dict)  # a table -> the keys of its conditions
    size: str = ""  # the shipped profile that `profile` is, or builds on
    given: list[str] = field(default_factory=list)  # the parameters that the user set
    own_text: list[str] = field(default_factory=list)  # those of them that bring the user's own text
    computed: Stamps = field(default_factory=dict)  # all rows that the notebook has computed in this folder
    vouched: Stamps = field(default_factory=dict)  # this run's rows that are known to hold for its code
    kept: Stamps = field(default_factory=dict)  # and those that it used though other code made them
    signature: str = ""  # of a finished run. Its chapter carries it, and is never shown beside other rows.
    concluded: bool = False  # whether its rows are those that the chapter's conclusions were written for
    # The checksum of a condition's rows -> the processor time that made them. Format 3 has none.
    seconds: dict[str, float] = field(default_factory=dict)
    format: int = FORMAT

    @staticmethod
    def path(root: Path, notebook: str) -> Path:
        return root / layout.RECORDS / f"{notebook}.json"

    @classmethod
    def read(cls, root: Path, notebook: str) -> "Record | None":
        path = cls.path(root, notebook)
        if not path.exists():
            return None
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            if content["format"] in (1, 2):  # these cannot say which code made their rows
                parts = {name: content[name] for name in ("profile", "parameters", "versions", "asked")}
                return cls(**parts, size=content["profile"])
            if content["format"] not in (3, FORMAT):
                raise UserError(f"{path} has record format {content['format']!r}. Upgrade ctxinfo.")
            return cls(**content | {"format": FORMAT})
        except (ValueError, TypeError, KeyError) as error:
            raise UserError(f"{path} is damaged: {error}.") from None

    @classmethod
    def all_in(cls, root: Path) -> dict[str, "Record"]:
        names = sorted(path.stem for path in (root / layout.RECORDS).glob("*.json"))
        return {name: record for name in names if (record := cls.read(root, name))}

    def rows(self, root: Path, table: str) -> Groups:
        """Those that were asked for, as far as the run got."""
        stored = read_table(layout.table_path(root, table))
        return unedited({key: stored[key] for key in self.asked.get(table, []) if key in stored}, table)

    def write(self, root: Path, notebook: str) -> None:
        write_text(self.path(root, notebook), json.dumps(vars(self), indent=1) + "\n")
