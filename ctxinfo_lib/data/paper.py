"""Figures that Nam, Jurgens and Collins-Thompson report (arXiv 2204.09885). None of them is ours."""

import pandas as pd

SPLIT_HALF = 0.843
# Section 6.3.1: the relations in which both clue words beat 0.5.
RELATIONS_FOUND = 4
RELATIONS_FOUND_BY_LAYER = {"bert_early": 0, "bert_mid": 1, "bert_late": 1}
# Section 7.2.1 quotes these for Word2Vec from the tasks' own papers, and calls its models similar.
REFERENCE_SPEARMAN = {"simlex": 0.414, "simverb": 0.274, "wordsim": 0.655}
VALENTINI_STORIES = 0.498  # from Valentini et al., not from that paper: their best Spearman on `stories`

_AUCS = ["auc_low20", "auc_median", "auc_high20"]

# Tables 9 and 10, as printed.
PREDICTION = pd.DataFrame(
    [
        ("single", "mean", 0.214, 0.500, 0.500, 0.500),
        ("single", "length_words", 0.180, 0.781, 0.755, 0.749),
        ("single", "bow", 0.193, 0.809, 0.757, 0.744),
        ("single", "elmo", 0.179, 0.858, 0.806, 0.775),
        ("single", "elmo_att", 0.166, 0.868, 0.810, 0.778),
        ("single", "bert", 0.201, 0.806, 0.743, 0.707),
        ("single", "bert_att", 0.154, 0.895, 0.842, 0.791),
        ("kapelner", "mean", 0.173, 0.500, 0.500, 0.500),
        ("kapelner", "length_words", 0.173, 0.511, 0.507, 0.502),
        ("kapelner", "bow", 0.201, 0.643, 0.599, 0.585),
        ("kapelner", "forest_lex", 0.157, 0.736, 0.698, 0.680),
        ("kapelner", "elmo", 0.152, 0.768, 0.729, 0.705),
        ("kapelner", "elmo_att", 0.153, 0.770, 0.727, 0.701),
        ("kapelner", "elmo_att_lex", 0.152, 0.789, 0.746, 0.725),
        ("kapelner", "bert", 0.139, 0.807, 0.764, 0.751),
        ("kapelner", "bert_att", 0.138, 0.816, 0.777, 0.768),
        ("kapelner", "bert_att_lex", 0.145, 0.822, 0.782, 0.773),
    ],
    columns=["dataset", "model", "rmse", *_AUCS],
)

# Table 3: BERT with attention.
TRANSFER = pd.DataFrame(
    [("kapelner", "single", 0.784, 0.752, 0.715), ("single", "kapelner", 0.502, 0.497, 0.492)],
    columns=["train", "test", *_AUCS],
)

# The overall rows of Tables 13, 14 and 15.
ATTENTION = pd.DataFrame(
    [
        ("bert_att", "single", 0.215, 0.540),
        ("bert_att", "kapelner", 0.542, 0.585),
        ("elmo_att", "single", 0.546, 0.592),
        ("elmo_att", "kapelner", 0.808, 0.328),
        ("bert_early", "none", 0.189, 0.458),
        ("bert_mid", "none", 0.597, 0.235),
        ("bert_late", "none", 0.431, 0.161),
    ],
    columns=["model", "train", "pair", "cue"],
)


def printed(dataset: str, metric: str, model: str, *others: str) -> str:
    """Figures of Tables 9 and 10, as in "RMSE 0.154 against 0.201"."""
    figures = PREDICTION[PREDICTION["dataset"] == dataset].set_index("model")[metric]
    text = f"{'RMSE' if metric == 'rmse' else 'AUC'} {figures[model]:.3f}"
    if others:
        text += " against " + ", ".join(f"{figures[other]:.3f}" for other in others)
    return text
