import numpy as np

from ctxinfo_lib.learning import additive

INDEX = {word: i for i, word in enumerate(["the", "cat", "dog", "newt", "owl", "yak"])}
VECTORS = np.random.default_rng(0).normal(size=(6, 2))
VECTORS.flags.writeable = False


def test_a_context_sum_leaves_out_the_gold_vector():
    sentences = [["the", "newt", "cat"], ["cat", "unknown", "newt"]]
    sums = [additive.context_sum("newt", sentences, INDEX, VECTORS, only) for only in (True, False)]
    np.testing.assert_allclose(sums, [2 * VECTORS[1], 2 * VECTORS[1] + VECTORS[0]])


def test_the_induction_matrix_solves_the_plain_normal_equations(monkeypatch):
    monkeypatch.setattr(additive, "_CHUNK", 7)
    sentences = np.random.default_rng(1).choice([*INDEX, "unknown"], (30, 5)).tolist()
    left, right = np.zeros((2, 2)), np.zeros((2, 2))
    for word in INDEX.keys() - {"newt"}:
        contexts = [
            sum((VECTORS[INDEX[other]] for other in sentence if other not in (word, "unknown")), np.zeros(2))
            for sentence in sentences
            for token in sentence
            if token == word
        ]
        mean, weight = np.mean(contexts, 0), np.log(1 + len(contexts))
        left += weight * np.outer(mean, mean)
        right += weight * np.outer(mean, VECTORS[INDEX[word]])
    ours = additive.induction_matrix(sentences, INDEX, VECTORS, ["newt"])
    np.testing.assert_allclose(ours, np.linalg.solve(left, right))
