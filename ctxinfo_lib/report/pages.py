"""The parts of the book's prose pages that are filled in when it is built."""

import re
from collections.abc import Mapping
from pathlib import Path
from statistics import median_low

from ctxinfo_lib.report import verdicts
from ctxinfo_lib.report.prose import escape, markdown_table
from ctxinfo_lib.report.verdicts import Claim
from ctxinfo_lib.workflow import layout, notebooks
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.tables import checksum_of

_EXPERIMENTS = {"claims_1": ("01", "02"), "claims_2": ("03",), "claims_3": ("04",), "claims_4": ("05",)}
_TITLES = (
    "1. Predicting ratings",
    "2. Attention and clues",
    "3. Choosing sentences",
    "4. A few sentences",
    "Our own claims",
)
_ASSUMES = re.compile(r"^<!-- assumes (.+?) -->\n((?:.+\n?)+)", re.MULTILINE)
_KIND = ("model", "learner", "dataset", "train")  # a table's conditions that share these cost about the same


def claims_of(chapters: Mapping[str, Chapter]) -> dict[str, Claim]:
    return {
        rows[0]["claim"]: rows for chapter in chapters.values() for rows in chapter.rows("claims").values()
    }


def claim_parts(claims: Mapping[str, Claim]) -> dict[str, str]:
    """Markdown, by the name that a page gives it."""
    every = verdicts.by_statement(claims.values())
    theirs = [judged for judged in every if judged[0][0]["papers"]]
    groups = {
        part: [judged for judged in theirs if judged[0][0]["notebook"].startswith(numbers)]
        for part, numbers in _EXPERIMENTS.items()
    }
    groups["our_claims"] = [judged for judged in every if judged not in theirs]
    parts = {
        "tally": verdicts.tally(theirs),
        "all_verdicts": verdicts.picture(dict(zip(_TITLES, groups.values(), strict=True))),
    }
    for part, group in groups.items():
        cards = "\n\n".join(verdicts.card(judged, linked=True) for judged in group)
        parts[part] = cards or "This book has no finished run of these chapters."
    return parts


def unsupported(text: str, chapters: Mapping[str, Chapter]) -> dict[str, str]:
    """Each paragraph under `<!-- assumes CLAIM: VERDICT; ... -->` that cannot stand, and what replaces it.

    One stands if the verdicts are those, and their chapters have the rows that their prose was written for.
    """
    claims, replaced = claims_of(chapters), {}
    for paragraph in _ASSUMES.finditer(text):
        assumed = dict(part.split(": ") for part in paragraph[1].split("; "))
        found = {name: claims[name][0] for name in assumed if name in claims}
        is_supported = all(
            name in found
            and found[name]["verdict"] == verdict
            and chapters[found[name]["notebook"]].record.concluded
            for name, verdict in assumed.items()
        )
        if not is_supported:
            shown = [
                f"“{about['statement']}” **{verdicts.verdict_text(claims[name])}**."
                for name, about in found.items()
            ]
            notice = "*A finding is left out here, since it was written for other rows.*"
            replaced[paragraph[0]] = " ".join([notice, *(["In this run:"] if shown else []), *shown]) + "\n"
    return replaced


def parameter_table(root: Path) -> str:
    """From the comments in each notebook's parameters cell."""
    names = layout.notebook_names(root)
    users: dict[tuple[str, str], list[str]] = {}
    for name in names:
        for described in notebooks.parameters_of(notebooks.read(layout.notebook_path(root, name))).items():
            users.setdefault(described, []).append(name[:2])
    rows = []
    for (parameter, meaning), own in sorted(users.items()):
        where = "all" if len(own) == len(names) else ", ".join(own)
        rows.append([f"`{parameter}`", where, escape(meaning).replace("\\`", "`")])
    return markdown_table(["Parameter", "Notebooks", "Meaning"], rows)


def _seconds_by_kind(chapter: Chapter) -> list[list[float | None]]:
    """None for a condition that was not timed."""
    kinds: dict[tuple[str, ...], list[float | None]] = {}
    for table in chapter.record.asked.keys() - {"claims"}:
        for rows in chapter.rows(table).values():
            kind = (table, *(rows[0].get(label, "") for label in _KIND))
            kinds.setdefault(kind, []).append(chapter.record.seconds.get(checksum_of(rows)))
    return list(kinds.values())


def _cost(kinds: list[list[float | None]]) -> tuple[str, str]:
    """The minutes, and how many conditions were timed."""
    timed = [[seconds for seconds in kind if seconds is not None] for kind in kinds]
    n_timed, n_all = sum(map(len, timed)), sum(map(len, kinds))
    seconds, hedge = sum(map(sum, timed)), "" if all(timed) else "over "
    if all(timed) and n_timed < n_all:
        hedge = "about "
        for kind, known in zip(kinds, timed, strict=True):
            seconds += kind.count(None) * median_low(known)  # not the mean: the first may fill the cache
    digits = 1 if seconds < 600 else 0
    return f"{hedge}{seconds / 60:,.{digits}f}", f"{n_timed:,} of {n_all:,}"


def cost_table(chapters: Mapping[str, Chapter]) -> str:
    """Each chapter's processor time."""
    rows = [
        [f"[{name.replace('_', ' ')}](../notebooks/{name}.ipynb)", *_cost(_seconds_by_kind(chapter))]
        for name, chapter in chapters.items()
    ]
    return markdown_table(["Chapter", "Minutes of one core", "Conditions timed"], rows)
