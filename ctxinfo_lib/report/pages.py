"""The parts of the book's prose pages that are filled in when it is built."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ctxinfo_lib.evaluation.claims import IN_PART, INCONCLUSIVE, VERDICTS
from ctxinfo_lib.report.prose import escape, listing, markdown_table
from ctxinfo_lib.workflow import layout, notebooks
from ctxinfo_lib.workflow.book import Chapter
from ctxinfo_lib.workflow.tables import Row

Claim = Sequence[Row]  # of the table `claims`: a row for each check, or one with no check

_EXPERIMENTS = {"claims_1": ("01", "02"), "claims_2": ("03",), "claims_3": ("04",), "claims_4": ("05",)}
_ASSUMES = re.compile(r"^<!-- assumes (.+?) -->\n((?:.+\n?)+)", re.MULTILINE)


def claims_of(chapters: Mapping[str, Chapter]) -> dict[str, Claim]:
    return {
        rows[0]["claim"]: rows for chapter in chapters.values() for rows in chapter.rows("claims").values()
    }


def _is(claim: Claim, flag: str) -> bool:
    return claim[0].get(flag) == "True"


def verdict_text(claim: Claim) -> str:
    measure = "word by word: " if _is(claim, "second_measure") else ""
    substitute = " †" if _is(claim, "substitute") else ""
    labels = " (model-labelled data)" if _is(claim, "model_labelled") else ""
    return f"{measure}**{claim[0]['verdict']}**{substitute}{labels}"


def checks_text(claim: Claim) -> str:
    lines = [f"*{claim[0]['rule']}.*"]
    for check in (row for row in claim if row.get("mark")):
        line = f"{check['mark']} {check['check']}: {check['figure']}"
        lines.append(line if check["decides"] == "True" else f"<small>\N{EM SPACE}{line}</small>")
    doubts = sorted({row.get("doubt", "") for row in claim} - {""})
    lines += [f"*Set aside:* {doubt}." for doubt in doubts]
    if claim[0]["verdict"] in (INCONCLUSIVE, IN_PART) and claim[0].get("settle"):
        lines.append(f"*What would settle it:* {claim[0]['settle'].removesuffix('.')}.")
    return "<br>".join(lines)


def _claims_table(claims: Sequence[Claim]) -> str:
    if not claims:
        return "This book has no finished run of these chapters."
    rows = []
    for claim in claims:
        about = claim[0]
        evidence = f"[Evidence](../notebooks/{about['notebook']}.ipynb#{about['section']})"
        papers = [about["papers"]] if about["papers"] else []
        rows.append([f"{about['statement']} {evidence}", verdict_text(claim), *papers, checks_text(claim)])
    papers = ["The paper's"] if claims[0][0]["papers"] else []
    return markdown_table(["Claim", "Verdict", *papers, "Rule, and ours"], rows)


def _tally(claims: Sequence[Claim]) -> str:
    counts = Counter(claim[0]["verdict"] for claim in claims)
    return listing(f"*{name}* for {counts[name]}" for name in VERDICTS if counts[name])


def claim_parts(claims: Mapping[str, Claim]) -> dict[str, str]:
    """Markdown, by the name that a page gives it."""
    theirs = [claim for claim in claims.values() if claim[0]["papers"]]
    first = [claim for claim in theirs if not _is(claim, "second_measure")]
    second = [claim for claim in theirs if _is(claim, "second_measure")]
    substituted = sum(_is(claim, "substitute") for claim in first)
    parts = {
        "tally": f"Of {len(first)} claims of the paper, our verdict is {_tally(first)}. "
        f"We tested {substituted} of them on substitute data, where a failure does not refute the paper.",
        "our_claims": _claims_table([claim for claim in claims.values() if not claim[0]["papers"]]),
    }
    if second:
        parts["tally"] += f" We also measured {len(second)} of them word by word: {_tally(second)}."
    if not theirs:
        parts["tally"] = "The chapters in this book test none of the paper's claims."
    for part, numbers in _EXPERIMENTS.items():
        parts[part] = _claims_table([claim for claim in theirs if claim[0]["notebook"].startswith(numbers)])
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
            verdicts = [f"“{about['statement']}” **{about['verdict']}**." for about in found.values()]
            notice = "*A finding is left out here, since it was written for other rows.*"
            replaced[paragraph[0]] = (
                " ".join([notice, *(["In this run:"] if verdicts else []), *verdicts]) + "\n"
            )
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
