"""`representative`, for a user's own words and corpus."""

import numpy as np
import pytest

from ctxinfo_lib import build_curriculum, learn_vectors
from ctxinfo_lib.learning.background import Background

# How many of each word's sentences are on each topic
USES = {"bank": {"m": 40, "r": 20, "z": 4}, "loan": {"m": 40, "z": 4}}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A topic has a vocabulary of its own, and a sentence's second letter tells its topic."""
    random = np.random.default_rng(0)

    def sentence(topic, *middle):
        filler = random.choice([f"q{topic}{a}{b}" for a in "abc" for b in "uvwxyz"], 10)
        return " ".join([*filler[:5], *middle, *filler[5:]]).capitalize() + ".\n"

    lines = [sentence(topic) for topic in "mrzabcde" * 500]
    for word, topics in USES.items():
        lines += [sentence(topic, word) for topic, count in topics.items() for _ in range(count)]
    path = tmp_path_factory.mktemp("topics") / "topics.txt"
    path.write_text("".join(random.permutation(lines)), encoding="utf-8")
    return path


@pytest.mark.parametrize("words", [["bank"], ["bank", "loan"]])
def test_a_words_topics_come_in_proportion_however_few_the_words(corpus, words):
    chosen = build_curriculum(words, corpus, k=3, curriculum="representative", scorer="never loaded")
    topics = {word: [sentence[1] for sentence in sentences] for word, sentences in chosen.items()}
    assert topics == {word: {"bank": ["m", "r", "m"], "loan": ["m", "m", "m"]}[word] for word in words}


def test_learn_vectors_starts_from_the_background_that_chose(corpus, monkeypatch):
    chosen = build_curriculum(["Loan", "bank", "loan"], corpus, curriculum="representative")
    monkeypatch.delattr(Background, "_train")
    vectors = learn_vectors(chosen, corpus)
    assert vectors.most_similar("loan", topn=2)[1][0].startswith("qm")
