"""Spell a condition as stored rows spell it, so that a row of any release is found by its key.

Nothing here ever needs to change with the code: `fingerprint` tells which code made a row.
"""

from collections.abc import Sequence

from ctxinfo_lib.workflow.tables import Condition, Labels, Row, with_checksum

# Constants that stand in the keys of these tables.
_MARKS = {
    "metrics_version": (
        "datasets", "reliability", "agreement", "natural_parts",
        "prediction", "seeds", "tuning", "transfer", "transfer_raters",
        "scorer_accuracy", "scorer_checks", "scorer_contrasts", "scorer_examples",
        "scorer_variants", "shortlist",
    ),
    "block_version": ("blocks",),
    "ranks_version": ("attention", "attention_luck", "last_layer", "real_clues"),
    "learner_version": ("nonce", "nonce_crossed", "nonce_variants", "nonce_benchmarks", "process", "genres"),
    "tests_version": ("process", "genres"),
    "probes_version": ("process", "genres", "probes"),
    "genres_version": ("genres",),
    "checks_version": ("scorer_checks",),
    "speed_version": ("startup",),
}  # fmt: skip


def _marks(table: str, labels: Labels) -> dict[str, int]:
    marks = {mark: 1 for mark, tables in _MARKS.items() if table in tables}
    if labels.get("learner") == "own":
        del marks["learner_version"]
    if table in ("process", "genres") and labels["learner"] == "nonce2vec":
        marks["nonce_version"] = 1
    if table == "speed":
        marks["checks_version" if labels["job"] == "pick" else "speed_version"] = 1
        if labels["job"] == "nonce":
            marks["nonce_version"] = 1
    return marks


def condition(table: str, labels: Labels, settings: Labels) -> Condition:
    config = {**settings, **_marks(table, labels), **labels}
    # A scorer is known by its content. Keys leave out its name, or call `best-1` and `fast-1` by their kinds.
    if table in ("process", "probes") and settings["scoring"]["model"] != "function":
        del config["scorer"]
    elif labels.get("scorer") == "fast-1":
        config["scorer"] = "fast"
    elif table in ("prediction", "transfer", "scorer_checks") and "reader" in settings:
        config["model"] = labels["model"].removesuffix("-1")
    if labels.get("job") == "pick":
        config["corpus"] = config["corpus"].removesuffix(".1")
    return Condition(labels, config)


def under_todays_names(condition: Condition, rows: Sequence[Row]) -> list[Row]:
    """Stored rows, with their scorer named as the condition names it."""
    renamed = [dict(row) for row in rows]
    for row in renamed:
        if "scorer" in condition.labels:
            row["scorer"] = str(condition.labels["scorer"])
        if condition.labels.get("model") != condition.config.get("model"):
            _, separator, output = row["model"].partition("_")
            row["model"] = condition.labels["model"] + separator + output
        if "uses" in condition.labels:  # the first rows of `shortlist` have these in their config alone
            row |= {name: str(condition.labels[name]) for name in ("words", "uses")}
    return with_checksum(renamed)
