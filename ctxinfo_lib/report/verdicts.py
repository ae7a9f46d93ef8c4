"""Show the table `claims`: a card for each claim, a picture of them all, and their tally."""

import html
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ctxinfo_lib.evaluation.claims import FAILED, IN_PART, INCONCLUSIVE, MET, UNCLEAR, VERDICTS
from ctxinfo_lib.report.prose import listing
from ctxinfo_lib.workflow.tables import Row

Claim = Sequence[Row]  # a row for each check, or one with no check
Judged = Sequence[Claim]  # one statement's verdicts: the first, and perhaps one word by word

_SYMBOLS = dict(zip(VERDICTS, (MET, "½", FAILED, UNCLEAR, "–"), strict=True))
_RESTS_ON = {"substitute": ("†", "substitute data"), "model_labelled": ("‡", "model-labelled data")}
_SECOND = "word by word"


def _is(claim: Claim, flag: str) -> bool:
    return claim[0].get(flag) == "True"  # older tables lack some flags


def _rests_on(claim: Claim) -> dict[str, str]:
    return dict(_RESTS_ON[flag] for flag in _RESTS_ON if _is(claim, flag))


def _style(verdict: str) -> str:
    return f"verdict {verdict.replace(' ', '-')}"


def by_statement(claims: Iterable[Claim]) -> list[Judged]:
    together: dict[tuple[str, str], list[Claim]] = {}
    for claim in claims:
        together.setdefault((claim[0]["notebook"], claim[0]["statement"]), []).append(claim)
    return [sorted(own, key=lambda claim: _is(claim, "second_measure")) for own in together.values()]


def verdict_text(claim: Claim) -> str:
    """The verdict in words, with its measure and what it rests on."""
    notes = [_SECOND] if _is(claim, "second_measure") else []
    notes += _rests_on(claim).values()
    return claim[0]["verdict"] + (f" ({'; '.join(notes)})" if notes else "")


def _check_lines(checks: Sequence[Row]) -> list[str]:
    doubts = sorted({check.get("doubt", "") for check in checks} - {""})
    lines = [f"{check['mark']} {check['check']}: {check['figure']}" for check in checks]
    return [*lines, *(f"*Set aside:* {doubt}." for doubt in doubts)]


def _evidence(claim: Claim, measure: str) -> list[str]:
    """Paragraphs: the verdict and the lines that decide it, and then the rest, folded."""
    about, checks = claim[0], [row for row in claim if row.get("mark")]
    notes = [f"{symbol}\N{NO-BREAK SPACE}{words}" for symbol, words in _rests_on(claim).items()]
    badge = f'<span class="{_style(about["verdict"])}">{about["verdict"]}</span>'
    lines = [f"{measure}{badge} <small>{' '.join(notes)}</small>"]
    if checks:
        lines += [f"*{about['rule']}:*", *_check_lines([row for row in checks if row["decides"] == "True"])]
    if about["verdict"] in (INCONCLUSIVE, IN_PART) and about.get("settle"):
        lines.append(f"*What would settle it:* {about['settle'].removesuffix('.')}.")
    others = [row for row in checks if row["decides"] != "True"]
    if not others:
        return ["<br>".join(lines)]
    summary = f"<details><summary>Other figures ({len(others)})</summary>"
    return ["<br>".join(lines), summary, "<br>".join(_check_lines(others)), "</details>"]


def card(judged: Judged, linked: bool = False) -> str:
    """Markdown. A card that is `linked` to its chapter's evidence is also the picture's target."""
    about = judged[0][0]
    source = f"The paper: {about['papers']}." if about["papers"] else "This claim is ours."
    anchor = ""
    if linked:
        source += f" [Evidence](../notebooks/{about['notebook']}.ipynb#{about['section']})"
        anchor = f' id="claim-{about["claim"]}"'
    parts = [f'<div class="claim"{anchor}>', f"**{about['statement']}** <small>{source}</small>"]
    for claim in judged:
        if _is(claim, "second_measure"):
            measure = f"{_SECOND.capitalize()}: "
        else:
            measure = "On the paper's measure: " if len(judged) > 1 else ""
        parts += _evidence(claim, measure)
    return "\n\n".join([*parts, "</div>"])


def _tile(claim: Claim, target: str) -> str:
    about = claim[0]
    words = html.escape(f"{about['statement']} Verdict: {verdict_text(claim)}.".replace("`", ""))
    face = f"{_SYMBOLS[about['verdict']]}<sup>{''.join(_rests_on(claim))}</sup>"
    link = f'href="#claim-{target}" title="{words}" aria-label="{words}"'
    return f'<a class="{_style(about["verdict"])}" {link}>{face}</a>'


def picture(groups: Mapping[str, Sequence[Judged]]) -> str:
    """HTML: under each title, a tile for each verdict. Word-by-word verdicts have a row of their own."""
    rows: dict[str, list[tuple[int, str]]] = {}
    for title, group in groups.items():
        for is_second, name in ((False, title), (True, f"{title}, {_SECOND}")):
            for judged in group:
                for claim in (claim for claim in judged if _is(claim, "second_measure") == is_second):
                    tile = _tile(claim, target=judged[0][0]["claim"])
                    rows.setdefault(name, []).append((VERDICTS.index(claim[0]["verdict"]), tile))
    lines = []
    for name, tiles in rows.items():
        ordered = "".join(tile for _, tile in sorted(tiles, key=lambda one: one[0]))
        lines.append(f'<div>{name}</div><div class="tiles">{ordered}</div>')
    key = [f'<span class="{_style(name)}">{symbol} {name}</span>' for name, symbol in _SYMBOLS.items()]
    key += [f"<span>{symbol} {words}</span>" for symbol, words in _RESTS_ON.values()]
    return f'<div class="all-verdicts">{"".join(lines)}<div class="key">{"".join(key)}</div></div>'


def _counted(claims: Sequence[Claim]) -> str:
    counts = Counter(claim[0]["verdict"] for claim in claims)
    return listing(f"*{name}* for {counts[name]}" for name in VERDICTS if counts[name])


def tally(theirs: Sequence[Judged]) -> str:
    """Of the paper's claims. A second measure is counted apart."""
    claims = [claim for judged in theirs for claim in judged]
    first = [claim for claim in claims if not _is(claim, "second_measure")]
    second = [claim for claim in claims if _is(claim, "second_measure")]
    if not first:
        return "The chapters in this book test none of the paper's claims."
    text = f"Of {len(first)} claims of the paper, our verdict is {_counted(first)}."
    if substituted := sum(_is(claim, "substitute") for claim in first):
        text += f" We tested {substituted} on substitute data, where a failure does not refute the paper."
    if labelled := sum(_is(claim, "model_labelled") for claim in first):
        text += f" For {labelled}, the verdict rests on model-labelled data."
    if second:
        text += (
            f" We also judged {len(second)} {_SECOND}, on a measure that we chose after the paper's "
            f"showed nothing: {_counted(second)}."
        )
    return text
