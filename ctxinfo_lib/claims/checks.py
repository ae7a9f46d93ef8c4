"""The comparisons behind the claims of Experiments 1 and 2. Rows that were not computed give no check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from ctxinfo_lib.claims.results import Results, folds, select
from ctxinfo_lib.claims.rules import Check, above_zero, close_to, set_aside
from ctxinfo_lib.data import paper
from ctxinfo_lib.evaluation.attention_ranks import relations_found
from ctxinfo_lib.evaluation.intervals import paired_difference, t_interval

PASSAGES = ("kapelner", "natural_passages", "stories")  # the paper's set, and its substitutes
_ENOUGH_SPLITS = 20  # of the votes; with fewer, their spread is no interval
# What counts as no difference: in a correlation or an AUC, and in a correlation that is said to be absent.
MARGIN, ABSENT = 0.05, 0.1
Checks = Iterator[Check]


def _passages(results: Results, notebook: str = "02_prediction") -> str:
    datasets = results.parameter(notebook, "datasets") or []
    return next((name for name in PASSAGES if name in datasets), PASSAGES[-1])


def reliable(results: Results) -> Checks:
    rows = select(results, "01_datasets", "reliability", dataset="single")
    if rows is not None and results.parameter("01_datasets", "repeats") >= _ENOUGH_SPLITS:
        mean, spread = rows["split_half"].iloc[0], 1.96 * rows["split_half_sd"].iloc[0]
        yield close_to("`single`", (mean, mean - spread, mean + spread), paper.SPLIT_HALF, MARGIN)


def _paired(results: Results, dataset: str, model: str, others: Sequence[str], metric: str) -> Checks:
    """All the comparisons or none, since a claim must not hold on the part of it that was run."""
    ours, *theirs = (folds(results, dataset, name) for name in (model, *others))
    if ours is None or any(rows is None or len(rows) != len(ours) for rows in theirs):
        return
    for other, rows in zip(others, theirs, strict=True):
        first, second = (rows, ours) if metric == "rmse" else (ours, rows)
        yield above_zero(
            f"against `{other}`", paired_difference(first, second, "fold", metric), dataset in PASSAGES[1:]
        )


def if_it_learned(results: Results, dataset: str, model: str, checks: Iterable[Check]) -> Checks:
    """A model that predicts its own set no better than the mean does cannot test a claim."""
    reason = f"`{model}` was not shown to beat the mean on `{dataset}`"
    against_mean = list(_paired(results, dataset, model, ["mean"], "rmse"))
    if not against_mean:
        reason = f"this run has not tested `{model}` against the mean on `{dataset}`"
    has_learned = any(check.passes for check in against_mean)
    for check in checks:
        yield check if has_learned else set_aside(check, reason)


def lower_error(results: Results, model: str, others: Sequence[str]) -> Checks:
    return _paired(results, "single", model, others, "rmse")


def higher_auc(results: Results, model: str, others: Sequence[str]) -> Checks:
    name = _passages(results)
    return if_it_learned(results, name, model, _paired(results, name, model, others, "auc_median"))


def attention_helps(results: Results, on_passages: bool) -> Checks:
    """The attention that the paper describes decides. Beneath it is the model that its code computes."""
    compare = higher_auc if on_passages else lower_error
    yield from compare(results, "bert_att", ["bert"])
    for check in compare(results, "bert_scaled", ["bert"]):
        yield replace(check, label=f"`bert_scaled` {check.label}", is_cell=True)


def length_at_chance(results: Results) -> Checks:
    name = _passages(results)
    if (rows := folds(results, name, "length_words")) is not None:
        yield close_to(f"`{name}`", t_interval(rows["auc_median"]), 0.5, MARGIN, name != "kapelner")


def transfer(results: Results, to_sentences: bool) -> Checks:
    """`bert_att` decides. Beneath it are the released model, and people's ratings of passages."""
    name = _passages(results)
    train, test = (name, "single") if to_sentences else ("single", name)
    tests = [("transfer", test, f"`{test}`")]
    if not to_sentences:
        tests.append(("transfer_raters", "passages", "people's ratings of `passages`"))
    for (table, tested, shown), model in product(tests, ("bert_att", "bert_scaled")):
        rows = select(results, "02_prediction", table, model=model, train=train, test=tested)
        if rows is None:
            continue
        found, label = rows[["spearman", "spearman_low", "spearman_high"]].iloc[0], f"`{model}` on {shown}"
        if to_sentences:
            check = above_zero(label, found, name != "kapelner")
        else:
            check = close_to(label, found, 0, ABSENT, name != "kapelner")
        is_cell = (table, model) != ("transfer", "bert_att")
        yield from if_it_learned(results, train, model, [replace(check, is_cell=is_cell)])


def _relations(results: Results, model: str, line: float | None) -> int | None:
    trained = ("none", _passages(results, "03_attention_ranks"))
    rows = select(results, "03_attention_ranks", "attention", model=model, train=trained, ranking="paper")
    return None if rows is None else len(relations_found(rows, line))


def _counted(results: Results, label: str, figure: str, passes: bool) -> Checks:
    name = _passages(results, "03_attention_ranks")
    check = Check(label, figure, passes, name != "kapelner")
    if check.substitute:
        check = set_aside(check, "one seed's count has no interval, and our passages are not the paper's")
    return if_it_learned(results, name, "bert_att", [check])


def finds_clues(results: Results) -> Checks:
    for label, line in {"against 0.5": 0.5, "against true chance": None}.items():
        if (count := _relations(results, "bert_att", line)) is not None:
            yield from _counted(results, label, str(count), count >= paper.RELATIONS_FOUND)


def beats_layers(results: Results) -> Checks:
    for layer in ("bert_early", "bert_mid", "bert_late"):
        ours, theirs = (_relations(results, model, 0.5) for model in ("bert_att", layer))
        if ours is not None and theirs is not None:
            yield from _counted(results, f"beside `{layer}`", f"{ours} against {theirs}", ours > theirs)


def finds_real_clues(results: Results) -> Checks:
    """The attention trained on passages, against chance."""
    name = _passages(results, "03_attention_ranks")
    rows = select(results, "03_attention_ranks", "real_clues", model="bert_att", train=name)
    for row in [] if rows is None else rows.to_dict("records"):
        found = (row[column] - 0.5 for column in ("rank", "ci_low", "ci_high"))
        yield from if_it_learned(results, name, "bert_att", [above_zero(f"`{row['contexts']}`", found)])
