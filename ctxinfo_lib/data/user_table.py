"""Read a user's table as spreadsheets save it."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from ctxinfo_lib.data.encodings import codec_for
from ctxinfo_lib.errors import UserError

MAX_BYTES = 200_000_000
_HEADER_WITHIN = 30  # rows
# In order of preference.
NAMES = {
    "word": ("word", "target", "target word", "words", "term"),
    "context": ("context", "sentence", "passage", "example", "text"),
    "rating": ("rating", "score", "label", "informativeness"),
}
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class NoHeader(UserError):
    """No row of the file names the columns that are needed."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: dict[str, int]  # by role
    rows: dict[int, list[str]]  # by row number; as wide as the header, and none is empty

    def column(self, role: str) -> list[str]:
        return [row[self.columns[role]].strip() for row in self.rows.values()]


def _as_text(cell: object) -> str:
    # A workbook stores 7 as 7.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _views(path: Path, content: bytes) -> Iterator[Iterator[list[str]]]:
    if content.startswith(_WORKBOOK_MARKS):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield ([_as_text(cell) for cell in row] for row in cells)
        return
    text = content.decode(*codec_for(content[:4096]))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise UserError(f"{path} is not plain text. Save it as CSV or xlsx.")
    csv.field_size_limit(MAX_BYTES)
    for delimiter in ",;":
        yield csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, strict=True)
    # Tab-separated files are often written with no quoting, so a quotation mark may be plain text.
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t", strict=True))
    except csv.Error:
        rows = [line.split("\t") for line in io.StringIO(text, newline=None).read().split("\n")]
    yield iter(rows)


@contextmanager
def views_of(path: Path) -> Iterator[Iterator[Iterator[list[str]]]]:
    """Each way to see the file as rows: its sheets, or its possible delimiters."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        content = path.read_bytes()
        if not content.strip():
            raise UserError(f"{path} is empty.")
        yield _views(path, content)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (UnicodeDecodeError, CalamineError) as error:
        raise UserError(f"Cannot read {path} ({error}). Save it as CSV or xlsx.") from None


def heading(cell: str) -> str:
    return re.sub(r"[\s_]+", " ", cell).strip().casefold()


def _columns(header: list[str], roles: Sequence[str], path: Path) -> dict[str, int]:
    cells = [heading(cell) for cell in header]
    chosen = {role: next((name for name in NAMES[role] if name in cells), None) for role in roles}
    if all(chosen.values()) and (
        twice := [name for name in chosen.values() if name and cells.count(name) > 1]
    ):
        raise UserError(f"{path} has two columns named {twice[0]!r}.")
    return {role: cells.index(name) for role, name in chosen.items() if name}


def _body(path: Path, rows: Iterator[list[str]], first: int, width: int) -> dict[int, list[str]]:
    body = {number: row for number, row in enumerate(rows, start=first) if "".join(row).strip()}
    for number, row in body.items():
        if "".join(row[width:]).strip():
            raise UserError(
                f"{path}, row {number} has more cells than the header. Quote text that holds the delimiter."
            )
        row[:] = row[:width] + [""] * (width - len(row))
    if not body:
        raise UserError(f"{path} has a header and no rows.")
    return body


def read_table(path: Path, roles: Sequence[str]) -> Table:
    """The table whose header names these roles. A title above it is skipped."""
    best: dict[str, int] = {}
    with views_of(path) as views:
        for rows in views:
            columns: dict[str, int] = {}
            try:
                for number, header in enumerate(islice(rows, _HEADER_WITHIN), start=1):
                    columns = _columns(header, roles, path)
                    if len(columns) == len(roles):
                        return Table(header, columns, _body(path, rows, number + 1, len(header)))
                    best = max(best, columns, key=len)
            except csv.Error as error:
                if len(columns) == len(roles):
                    line = getattr(rows, "line_num", "?")
                    raise UserError(f"{path} is not valid CSV near line {line} ({error}).") from None
    missing = ", ".join(role for role in roles if role not in best)
    raise NoHeader(f"{path} needs a header with the columns {', '.join(roles)}. Not found: {missing}.")


def _check_commas(ratings: dict[str, str]) -> None:
    """1,234 beside 950 could be either number. Where every rating looks so, both readings scale alike."""
    commas = {where: text for where, text in ratings.items() if "," in text}
    if 0 < len(commas) < len(ratings) and all(map(_THOUSANDS.fullmatch, commas.values())):
        where, text = next(iter(commas.items()))
        raise UserError(
            f"{where}: the comma in the rating {text!r} could mark decimals or thousands. "
            "Write ratings with a decimal point and no separator."
        )


def read_rated(path: Path) -> pd.DataFrame:
    """The `word`, `context` and `rating` of every row that is not empty."""
    table = read_table(path, list(NAMES))
    records, ratings = [], {}
    for number, word, context, rating in zip(table.rows, *map(table.column, NAMES), strict=True):
        where = f"{path}, row {number}"
        if not word or not context:
            raise UserError(f"{where}: the {'context' if word else 'word'} is empty.")
        try:
            value = float(rating.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise UserError(f"{where}: the rating {rating!r} is not a number.")
        records.append((word, context, value))
        ratings[where] = rating
    _check_commas(ratings)
    return pd.DataFrame(records, columns=list(NAMES))
