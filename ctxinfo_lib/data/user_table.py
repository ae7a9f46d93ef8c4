"""Read a user's table as spreadsheets save it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from ctxinfo_lib.data.encodings import codec_for
from ctxinfo_lib.errors import UserError

MAX_BYTES = 200_000_000
_HEADER_WITHIN = 30  # rows
# In order of preference.
_NAMES = {
    "word": ("word", "target", "target word", "term"),
    "context": ("context", "sentence", "passage", "text"),
    "rating": ("rating", "score", "label", "informativeness"),
}
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Rows = list[list[str]]


def _candidates(path: Path, content: bytes) -> Iterator[Iterator[list[str]]]:
    """Each way to see the file as rows: its sheets, or its possible delimiters."""
    if content.startswith(_WORKBOOK_MARKS):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield ([str(cell) for cell in row] for row in cells)
        return
    text = content.decode(*codec_for(content[:4096]))
    if "\0" in text:
        raise UserError(f"{path} is not text. Save the table as CSV or xlsx.")
    for delimiter in ",;":
        yield csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, strict=True)
    # Tab-separated files are often written with no quoting, so a quotation mark may be plain text.
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t", strict=True))
    except csv.Error:
        rows = [line.split("\t") for line in io.StringIO(text, newline=None).read().split("\n")]
    yield iter(rows)


def _columns(header: list[str], path: Path) -> dict[str, int]:
    cells = [re.sub(r"[\s_]+", " ", cell).strip().casefold() for cell in header]
    chosen = {role: next((name for name in names if name in cells), None) for role, names in _NAMES.items()}
    if all(chosen.values()) and (
        twice := [name for name in chosen.values() if name and cells.count(name) > 1]
    ):
        raise UserError(f"{path} has two columns named {twice[0]!r}.")
    return {role: cells.index(name) for role, name in chosen.items() if name}


def _find_table(path: Path, content: bytes) -> tuple[dict[str, int], int, int, Rows]:
    """The columns, the header's row number and width, and the rows below it."""
    best: dict[str, int] = {}
    for rows in _candidates(path, content):
        columns: dict[str, int] = {}
        try:
            for number, header in enumerate(islice(rows, _HEADER_WITHIN), start=1):
                columns = _columns(header, path)
                if len(columns) == len(_NAMES):
                    return columns, number, len(header), list(rows)
                best = max(best, columns, key=len)
        except csv.Error as error:
            if len(columns) == len(_NAMES):
                line = getattr(rows, "line_num", "?")
                raise UserError(f"{path} is not valid CSV near line {line} ({error}).") from None
    missing = ", ".join(role for role in _NAMES if role not in best)
    raise UserError(f"{path} needs the columns word, context and rating. Not found: {missing}.")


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
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        content = path.read_bytes()
        if not content.strip():
            raise UserError(f"{path} is empty.")
        columns, header_number, width, rows = _find_table(path, content)
    except (OSError, UnicodeDecodeError, CalamineError) as error:
        raise UserError(f"Cannot read {path}: {error}") from None

    records, ratings = [], {}
    for number, row in enumerate(rows, start=header_number + 1):
        if not "".join(row).strip():
            continue
        where = f"{path}, row {number}"
        if "".join(row[width:]).strip():
            raise UserError(f"{where} has more cells than the header. Quote text that holds the delimiter.")
        word, context, rating = (row[i].strip() if i < len(row) else "" for i in columns.values())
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
    if not records:
        raise UserError(f"{path} has a header and no rows.")
    _check_commas(ratings)
    return pd.DataFrame(records, columns=list(_NAMES))
