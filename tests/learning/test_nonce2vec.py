import math

import numpy as np
import pytest

from ctxinfo_lib.learning.nonce2vec import Nonce2Vec

WORDS = [*"abcdefgh", "nonce"]


def learner(sample=2.0):
    inputs, outputs = np.random.default_rng(0).normal(0, 0.3, (2, len(WORDS), 3))
    inputs.flags.writeable = outputs.flags.writeable = False  # any change to the background would raise
    counts = np.array([900, 400, 200, 90, 40, 20, 9, 4, 30])
    return Nonce2Vec({word: i for i, word in enumerate(WORDS)}, inputs, outputs, counts, sample)


def scalar_nonce2vec(model, sentences, alpha, epochs, random):
    sentences = [[word for word in sentence if word in WORDS] for sentence in sentences]
    flat = [word for sentence in sentences for word in sentence]
    threshold = model.sample * len(flat)
    output = {word: list(model.outputs[i]) for i, word in enumerate(WORDS)}
    mass = [float(count) ** 0.75 for count in model.counts]

    def keep(word):
        count = model.counts[WORDS.index(word)] + flat.count(word)
        return min(1, (math.sqrt(count / threshold) + 1) * threshold / count)

    def negative(context):
        point = random.random() * sum(mass)
        word = next(word for i, word in enumerate(WORDS) if point < sum(mass[: i + 1]))
        return negative(context) if word == context else word

    v = [0.0] * 3
    for word in dict.fromkeys(flat):
        if word != "nonce" and random.random() < keep(word):
            v = [a + b for a, b in zip(v, model.inputs[WORDS.index(word)], strict=True)]
    for _ in range(epochs):
        window = 15
        for s, sentence in enumerate(sentences[:3]):
            kept = [word for word in sentence if word == "nonce" or random.random() < keep(word) / 1.9**s]
            j = 0
            for place, word in enumerate(kept):
                if word == "nonce" or abs(place - kept.index("nonce")) > window:
                    continue
                j += 1
                rate = max(1e-4, alpha * math.exp(-(j - 1) / 70))
                old_v, steps = list(v), []
                for other, label in [(word, 1), *((negative(word), 0) for _ in range(3))]:
                    dot = sum(a * b for a, b in zip(old_v, output[other], strict=True))
                    g = rate * (label - (1 + math.tanh(dot / 2)) / 2)
                    v = [a + g * b for a, b in zip(v, output[other], strict=True)]
                    steps.append((other, g))
                for other, g in steps:
                    output[other] = [a + g * b for a, b in zip(output[other], old_v, strict=True)]
            window -= 5
    return v


@pytest.mark.parametrize(("k", "alpha", "epochs"), [(1, 1, 1), (2, 0.5, 1), (6, 0.1, 3)])
def test_equals_a_scalar_implementation(k, alpha, epochs):
    random = np.random.default_rng(k)
    sentences = [["unknown", "a", "nonce", *random.choice(WORDS[:-1], 28).tolist()] for _ in range(k)]
    ours = learner().learn("nonce", sentences, alpha, epochs, np.random.default_rng(1))
    np.testing.assert_allclose(
        ours, scalar_nonce2vec(learner(), sentences, alpha, epochs, np.random.default_rng(1)), rtol=1e-6
    )


def test_starts_from_the_sum_of_distinct_context_words_and_not_from_gold():
    model = learner(sample=1e9)
    start = model.learn("nonce", [["a", "nonce", "b", "a"]], 1, 0, np.random.default_rng(0))
    np.testing.assert_allclose(start, model.inputs[0] + model.inputs[1])


def test_no_known_context_gives_a_zero_vector():
    assert learner().learn("nonce", [["zzz", "nonce"]], 1, 1, np.random.default_rng(0)).tolist() == [0, 0, 0]
