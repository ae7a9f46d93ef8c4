import pytest

from ctxinfo_lib import UserError
from ctxinfo_lib.claims import pages
from ctxinfo_lib.claims.learning_checks import no_fasttext_lead
from ctxinfo_lib.claims.results import Results
from ctxinfo_lib.claims.rules import above_zero, close_to, verdict_of
from ctxinfo_lib.evaluation.replicates import REPLICATES
from ctxinfo_lib.workflow.run import Run
from ctxinfo_lib.workflow.tables import Condition

PROSE = "Before.\n\n<!-- assumes attention: holds; elmo: not tested -->\nAttention helps.\nA lot.\n\nAfter.\n"


def predicted(folder, errors, dataset="single"):
    run = Run("02_prediction", folder, "quick", {"datasets": [dataset]}, True, 1)
    conditions = [
        Condition({"dataset": dataset, "model": model, "fold": fold}, {"error": error})
        for model, own in errors.items()
        for fold, error in enumerate(own)
    ]
    run.rows("prediction", conditions, lambda c: [{"rmse": c["error"], "auc_median": 1 - c["error"]}])
    return run


@pytest.mark.parametrize(
    ("intervals", "marks", "verdict"),
    [
        ([], "", "not tested"),
        ([(2, 1, 3)], "✓", "holds"),
        ([(2, 1, 3), (1, -1, 3)], "✓?", "holds in part"),
        ([(1, 0, 2), (-2, -3, -1)], "?✗", "inconclusive"),
        ([(1, -1, 3)], "?", "inconclusive"),
        ([(-2, -3, -1)], "✗", "contradicted"),
    ],
)
def test_the_stated_rule(intervals, marks, verdict):
    checks = [above_zero("", found) for found in intervals]
    assert ("".join(check.mark for check in checks), verdict_of(checks)) == (marks, verdict)


@pytest.mark.parametrize(
    ("found", "mark"), [((0.5, 0.46, 0.54), "✓"), ((0.5, 0.3, 0.7), "?"), ((0.6, 0.56, 0.64), "✗")]
)
def test_no_difference_needs_an_interval_within_the_margin(found, mark):
    assert close_to("", found, 0.5, 0.05).mark == mark


@pytest.mark.parametrize(
    ("dataset", "found", "verdict"),
    [
        ("natural_passages", 4, "inconclusive"),
        ("kapelner", 4, "holds"),
        ("natural_passages", 3, "inconclusive"),
        ("kapelner", 3, "contradicted"),
    ],
)
def test_a_count_of_relations_decides_only_on_the_papers_own_passages(tmp_path, dataset, found, verdict):
    predicted(tmp_path, {"mean": [0.30, 0.31, 0.32], "bert_att": [0.10, 0.12, 0.11]}, dataset)
    same = {"model": "bert_att", "train": dataset, "ranking": "paper", "chance": 0.6}
    rows = [same | {"relation": f"r{n}", "ci_low": 0.7 if n < found else 0.2} for n in range(9)]
    run = Run("03_attention_ranks", tmp_path, "quick", {"datasets": [dataset]}, True, 1)
    run.rows("attention", [Condition({}, {})], lambda _: rows)
    assert verdict_of(pages.check_all(Results(tmp_path))["clues"]) == verdict


def studied(folder, gains, subset="all", spread=0.0, **parameters):
    """Rows in which `high` beats `low` by a given gain, for each task and scorer."""
    conditions = [
        Condition({"task": task, "scorer": scorer, "curriculum": name}, {"value": value, "noise": noise})
        for (task, scorer), gain in gains.items()
        for name, value, noise in (("high", gain, spread), ("low", 0.0, 0.0))
    ]
    scorers = list(dict.fromkeys(scorer for _, scorer in gains))
    parameters |= {"scorers": scorers, "curricula": ["low", "high"], "sentences_per_word": 8}
    same = {"learner": "word2vec", "subset": subset, "k": 2, "seed": 0}

    def row(c):
        replicates = [c["value"] - c["noise"], c["value"] + c["noise"]] * (REPLICATES // 2)
        yield same | {"spearman": c["value"], "spearman_replicates": replicates}

    run = Run("04_batch_curricula", folder, "quick", parameters, True, 1)
    run.rows("curricula", conditions, row)
    return run


def test_the_first_scorers_pooled_gain_decides_and_its_cells_do_not(tmp_path):
    studied(tmp_path, {("a", "first"): 0.3, ("b", "first"): -0.1, ("a", "second"): -0.9})
    checks = pages.check_all(Results(tmp_path))["high"]
    assert [check.figure.split()[0] for check in checks] == ["0.100", "0.300", "−0.100", "−0.900"]
    assert verdict_of(checks) == "holds"
    assert "✓ by `first`, pooled over 2: 0.100" in pages.chapter_claims(tmp_path, "04_batch_curricula")


@pytest.mark.parametrize(("error", "verdict"), [(0.1, "contradicted"), (0.3, "inconclusive")])
def test_the_papers_counterpart_decides_if_it_beats_the_mean(tmp_path, error, verdict):
    studied(tmp_path, {("a", "fast"): 0.3, ("a", "bert_scaled"): -0.2}, train="natural_passages")
    predicted(tmp_path, {"mean": [0.2, 0.21], "bert_scaled": [error, error]}, "natural_passages")
    assert verdict_of(pages.check_all(Results(tmp_path))["high"]) == verdict


def test_a_claim_on_a_part_of_simlex_reads_that_part_and_allows_for_shared_words(tmp_path):
    run = studied(tmp_path, {("simlex", "fast"): 0.3}, "unassociated", spread=0.1)
    checked = pages.check_all(Results(tmp_path))
    assert (verdict_of(checked["unassociated"]), verdict_of(checked["high"])) == ("holds", "not tested")
    run.rows("shared_words", [Condition({"task": "simlex"}, {})], lambda c: [{"widening": 2}])
    assert verdict_of(pages.check_all(Results(tmp_path))["unassociated"]) == "inconclusive"


@pytest.mark.parametrize(
    ("lead", "verdict"), [(-0.2, "holds"), (0.05, "inconclusive"), (0.2, "contradicted")]
)
def test_no_lead_is_one_sided(tmp_path, lead, verdict):
    same = {
        "task": "simlex",
        "scorer": "fast",
        "curriculum": "low",
        "subset": "associated",
        "k": 2,
        "seed": 0,
    }
    rows = [
        same
        | {"learner": "word2vec", "spearman": 0, "spearman_replicates": [0.01, -0.01] * (REPLICATES // 2)},
        same | {"learner": "fasttext", "spearman": lead, "spearman_replicates": [lead] * REPLICATES},
    ]
    run = Run("04_batch_curricula", tmp_path, "quick", {"scorers": ["fast"], "curricula": ["low"]}, True, 1)
    run.rows("curricula", [Condition({}, {})], lambda c: rows)
    assert verdict_of(no_fasttext_lead(Results(tmp_path))) == verdict


def test_drift_is_judged_from_start_to_end_and_not_step_by_step(tmp_path):
    kept = {("once", "none"): 0.6, ("once", "fiction"): 0.2, ("at intervals", "fiction"): 0.9}
    same = {"learner": "additive", "k": 16, "seed": 0}
    rows = [
        same | {"tested": tested, "change": change, "score": share, "by_probe": [share] * 3}
        for (tested, change), share in kept.items()
    ]
    run = Run("06_learning_process", tmp_path, "quick", {}, True, 1)
    run.rows("genres", [Condition({}, {})], lambda c: rows)
    (check,) = pages.check_all(Results(tmp_path))["drift"]
    assert (check.mark, check.figure.split()[0]) == ("✓", "0.400")


def test_a_rerun_changes_the_verdict_and_withholds_the_prose(tmp_path):
    predicted(tmp_path, {"bert": [0.3, 0.4, 0.5], "bert_att": [0.21, 0.3, 0.39]})
    checked = pages.check_all(Results(tmp_path))
    # Differences of 0.09, 0.10 and 0.11, and t = 4.303 for two degrees of freedom.
    assert [check.figure.split() for check in checked["attention"]] == [["0.100", "(0.075,", "0.125)"]]
    assert pages.broken_assumptions(PROSE, checked) == {}
    assert "*holds* for 1 and *not tested* for" in pages.claim_parts(checked, [])["tally"]

    run = predicted(tmp_path, {"bert": [0.1, 0.2, 0.3], "bert_att": [0.21, 0.3, 0.39]})
    ((paragraph, notice),) = pages.broken_assumptions(PROSE, pages.check_all(Results(tmp_path))).items()
    assert PROSE.replace(paragraph, "") == "Before.\n\n\nAfter.\n"
    assert "beats BERT.” is *contradicted*" in notice

    run.record.asked["prediction"].append("a row that a stopped run never reached")
    run.record.write(tmp_path, "02_prediction")
    assert pages.check_all(Results(tmp_path))["attention"] == []


@pytest.mark.parametrize(("dataset", "marked"), [("stories", True), ("kapelner", False)])
def test_substitute_data_is_marked(tmp_path, dataset, marked):
    errors = {"mean": [0.3, 0.4, 0.5], "bert": [0.3, 0.4, 0.5], "bert_att": [0.21, 0.3, 0.39]}
    predicted(tmp_path, errors, dataset)
    table = pages.claim_parts(pages.check_all(Results(tmp_path)), [])["claims_1"]
    assert "**holds**" in table and ("†" in table) == marked


@pytest.mark.parametrize("bert", [[0.3, 0.4, 0.5], [0.1, 0.2, 0.3]])
def test_no_verdict_rests_on_a_model_that_does_not_beat_the_mean(tmp_path, bert):
    predicted(tmp_path, {"mean": [0.2, 0.31, 0.39], "bert": bert, "bert_att": [0.21, 0.3, 0.39]}, "stories")
    checked = pages.check_all(Results(tmp_path))
    assert verdict_of(checked["passages"]) == "inconclusive"
    assert "not shown to beat the mean on `stories`" in pages.claim_parts(checked, [])["claims_1"]


def test_a_claim_is_not_judged_on_some_of_its_comparisons(tmp_path):
    predicted(tmp_path, {"mean": [0.3, 0.4, 0.5], "bert_att": [0.21, 0.3, 0.39]})
    assert verdict_of(pages.check_all(Results(tmp_path))["baselines"]) == "not tested"


def test_edited_rows_give_no_verdict(tmp_path):
    predicted(tmp_path, {"bert": [0.3, 0.4, 0.5], "bert_att": [0.21, 0.3, 0.39]})
    table = tmp_path / "book/results/prediction.csv"
    table.write_text(table.read_text().replace(",0.39,", ",0.01,"))
    with pytest.raises(UserError, match="were edited"):
        pages.check_all(Results(tmp_path))


def test_targets_are_judged_from_the_rows(tmp_path):
    seconds = {"fast-1": 10.0, "fast": 5.1}
    conditions = [Condition({"method": name}, {}) for name in seconds]
    Run("09_speed", tmp_path, "quick", {}, True, 1).rows(
        "startup", conditions, lambda c: [{"seconds": seconds[c["method"]]}]
    )
    *others, last = pages.target_table(Results(tmp_path)).splitlines()[2:]
    assert last.endswith("| 10.0 | 5.1 | ≤\N{NO-BREAK SPACE}5.0 | **missed** |")
    assert all(line.endswith("| not run |") for line in others)
