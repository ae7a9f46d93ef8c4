"""The paper's claims, in our words, and a few of our own."""

from functools import partial

from ctxinfo_lib.claims import checks
from ctxinfo_lib.claims import learning_checks as learning
from ctxinfo_lib.claims.rules import Claim
from ctxinfo_lib.data import paper

_PRINTED = paper.PREDICTION.set_index(["dataset", "model"])
_FALL = "The fall in RMSE is above zero"
_RISE = "The rise in AUC at the median is above zero"
_GAIN = "The gain in Spearman is above zero"
_PLACES = "The gain in median rank is above zero"
_AREA = "The gain in area over `random` is above zero"
_PAIRED = "02_prediction#paired-comparisons"
_BATCH, _NONCE = "04_batch_curricula#what-holds", "05_nonce2vec#what-holds"


def _printed(dataset: str, metric: str, model: str, *others: str) -> str:
    first, *rest = (f"{_PRINTED.loc[(dataset, name), metric]:.3f}" for name in (model, *others))
    return f"{'RMSE' if metric == 'rmse' else 'AUC'} {first}" + f" against {', '.join(rest)}" * bool(rest)


def _on_sentences(name: str, statement: str, model: str, *others: str, ours: bool = False) -> Claim:
    printed = "" if ours else _printed("single", "rmse", model, *others)
    evidence = "07_better_scorer#accuracy" if model == "best" else _PAIRED
    return Claim(name, statement, printed, _FALL, evidence, lambda r: checks.lower_error(r, model, others))


def _on_passages(name: str, statement: str, model: str, *others: str) -> Claim:
    printed, evidence = _printed("kapelner", "auc_median", model, *others), "02_prediction#what-holds"
    return Claim(name, statement, printed, _RISE, evidence, lambda r: checks.higher_auc(r, model, others))


def _batch(name: str, statement: str, printed: str, better: str, worse: str, subset: str = "all") -> Claim:
    gain = partial(learning.batch_gain, better=better, worse=worse, subset=subset)
    return Claim(name, statement, printed, _GAIN, _BATCH, gain)


# fmt: off
PAPERS = [  # by experiment
    [
        Claim(
            "reliable", "The ratings of sentences are reliable.", f"split-half {paper.SPLIT_HALF}",
            f"Ours is within {checks.MARGIN} of the paper's", "01_datasets#best-worst-scaling",
            checks.reliable,
        ),
        Claim(
            "attention", "On sentences, the attention model beats BERT.",
            _printed("single", "rmse", "bert_att", "bert"), _FALL, _PAIRED,
            partial(checks.attention_helps, on_passages=False),
        ),
        _on_sentences("baselines", "It beats simple baselines.", "bert_att", "mean", "length_words", "bow"),
        _on_sentences("elmo", "Attention helps ELMo a little.", "elmo_att", "elmo"),
        Claim(
            "length", "On passages, a count of words is no better than chance.",
            _printed("kapelner", "auc_median", "length_words"), f"The AUC is within {checks.MARGIN} of 0.5",
            "02_prediction#cross-validation", checks.length_at_chance,
        ),
        Claim(
            "passages", "On passages, attention helps BERT a little.",
            _printed("kapelner", "auc_median", "bert_att", "bert"), _RISE, "02_prediction#what-holds",
            partial(checks.attention_helps, on_passages=True),
        ),
        _on_passages(
            "lexical", "With lexical features, it beats the baselines there.",
            "bert_att_lex", "length_words", "bow", "forest_lex", "bert",
        ),
        Claim(
            "transfer", "A model of passages carries over to sentences.",
            f"AUC {paper.TRANSFER['auc_median'][0]}", "Spearman is above zero",
            "02_prediction#cross-prediction", partial(checks.transfer, to_sentences=True),
        ),
        Claim(
            "no_transfer", "A model of sentences does not carry over to passages.",
            f"AUC {paper.TRANSFER['auc_median'][1]}", f"Spearman is within {checks.ABSENT} of zero",
            "02_prediction#cross-prediction", partial(checks.transfer, to_sentences=False),
        ),
    ],
    [
        Claim(
            "clues", "Attention trained on passages finds both clue words.",
            f"{paper.RELATIONS_FOUND} of 9 relations", "It does so in at least as many relations",
            "03_attention_ranks#what-holds", checks.finds_clues,
        ),
        Claim(
            "layers", "It does so more often than BERT's own layers.",
            f"{paper.RELATIONS_FOUND} relations against at most {paper.RELATIONS_FOUND_BY_A_LAYER}",
            "Its count is higher, by the paper's line of 0.5", "03_attention_ranks#what-holds",
            checks.beats_layers,
        ),
    ],
    [
        _batch("low", "Low-scoring sentences teach less than random ones.", "Figure 9", "random", "low"),
        _batch("high", "High scores teach more than low ones.", "Figures 8 and 9", "high", "low"),
        _batch("non_low", "Leaving out the lower half beats random choice.", "Figure 9", "non_low", "random"),
        Claim(
            "fasttext", "With few sentences, FastText beats Word2Vec on SimLex and SimVerb.", "Figure 8",
            f"{_GAIN}, up to k = 8", _BATCH, learning.fasttext_first,
        ),
        _batch("verbs", "For verbs, high scores beat random choice.", "Figure 10", "high", "random", "verbs"),
        _batch(
            "nouns", "For nouns, leaving out the lower half beats random choice.", "Figures 10 and 11",
            "non_low", "random", "nouns",
        ),
        _batch(
            "unassociated", "For unassociated pairs, high scores beat low ones.", "Figure 12",
            "high", "low", "unassociated",
        ),
        _batch(
            "associated", "For associated pairs, leaving out the lower half beats random choice.",
            "Figures 11 and 12", "non_low", "random", "associated",
        ),
        Claim(
            "no_lead", "For associated pairs, FastText has no early lead.", "Figure 12",
            f"Its lead in Spearman is under {checks.MARGIN}, up to k = 8", _BATCH, learning.no_fasttext_lead,
        ),
        Claim(
            "unrelated", "Scores are unrelated to sentence length.", "Figure 17",
            f"Spearman is within {checks.ABSENT} of zero", _BATCH, learning.unrelated_to_length,
        ),
    ],
    [
        Claim(
            "nonce_low", "Low-scoring sentences leave Nonce2Vec furthest from the gold vector.", "Figure 13",
            _PLACES, _NONCE, partial(learning.rank_gain, pairs=[("random", "low"), ("high", "low")]),
        ),
        Claim(
            "nonce_non_low", "Leaving out the lower half brings it nearer than random choice.",
            "Figure 13", _PLACES, _NONCE, partial(learning.rank_gain, pairs=[("non_low", "random")]),
        ),
        Claim(
            "nonce_alike", "Curricula differ little on the similarity task.", "Section 8.2.2",
            f"Spearman is within {checks.MARGIN} of that of `random`", _NONCE, learning.nonce_alike,
        ),
    ],
]

OURS = [
    _on_sentences(
        "constant", "BERT's vector over a constant beats BERT and the attention model.",
        "bert_scaled", "bert", "bert_att", ours=True,
    ),
    _on_sentences(
        "characters", "A count of characters beats the attention model.",
        "length_chars", "bert_att", ours=True,
    ),
    _on_sentences(
        "tuned", "The constant still helps once BERT's schedule is tuned.", "bert_scaled", "bert_tuned",
        ours=True,
    ),
    Claim(
        "real_clues", "Attention trained on passages favours the marked clues of real contexts.", "",
        "The clues' score less 0.5 is above zero", "03_attention_ranks#real-clues", checks.finds_real_clues,
    ),
    _on_sentences("best", "Our scorer beats both.", "best", "bert_att", "length_chars", ours=True),
    _batch(
        "equal_length", "At equal length, high scores teach more than low ones.", "",
        "matched_high", "matched_low",
    ),
    Claim(
        "faster", "Informative sentences bring a word's field among its neighbours faster.", "", _AREA,
        "06_learning_process#what-we-find", partial(learning.process_gain, test="paradigmatic"),
    ),
    Claim(
        "choice", "They teach the field faster, by multiple choice.", "", _AREA,
        "06_learning_process#what-we-find", partial(learning.process_gain, test="choice"),
    ),
    Claim(
        "steadier", "They make a word's neighbours steadier.", "", _AREA,
        "06_learning_process#what-we-find", partial(learning.process_gain, test="stability"),
    ),
    Claim(
        "drift", "A move to fiction costs a word more of its neighbours than reading on does.", "",
        "The fall in the share kept is above zero", "06_learning_process#what-we-find",
        learning.fiction_drift,
    ),
]
# fmt: on

ALL = {claim.name: claim for claims in (*PAPERS, OURS) for claim in claims}
