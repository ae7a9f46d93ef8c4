import pytest
from samples import write_fields_corpus

from ctxinfo_lib import UserError, examine
from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.learning.pools import plain_words
from ctxinfo_lib.process.course import fiction_pools, stability_across
from ctxinfo_lib.process.probes import ProbeSet


class Startled:
    """Changes all its neighbours for good once it has met a dragon."""

    def __init__(self):
        self.read = []

    def observe(self, sentences):
        self.read += map(tuple, sentences.values())

    def neighbours(self, probes, among, count):
        assert len(set(self.read)) == len(self.read)  # the control repeats no sentence
        startled = any("dragon" in sentence for sentence in self.read)
        return [among[-count:] if startled else among[:count] for _ in probes]


def test_only_a_change_of_domain_moves_a_learner_that_notices_it(tmp_path):
    probe_set = ProbeSet(Corpus.named(write_fields_corpus(tmp_path / "a.txt")), False, 5, 24, 4, 10**5, 3, 0)
    word = probe_set.probes[0].word
    fiction = {word: [f"A dragon ate {word}.", f"The dragon fled {word}."]}
    found = stability_across(probe_set, fiction, Startled, [1, 2], 0)
    assert [(change, result.k, result.scores) for change, result in found] == [
        ("none", 1, [1]),
        ("none", 2, [1]),
        ("fiction", 1, [0]),
        ("fiction", 2, [1]),
    ]
    with pytest.raises(UserError, match="no probe has 2 sentences"):
        list(stability_across(probe_set, {}, Startled, [1, 2], 0))


def test_examine_takes_representative_with_no_scorer(tmp_path):
    read = set()

    class Listening:
        def __init__(self, known, seed):
            pass

        def observe(self, sentences):
            read.update(map(tuple, sentences.values()))

        def neighbours(self, probes, among, count):
            return [among[:count] for _ in probes]

        def rate(self, probe, context):
            return 0

    def sentences_under(curriculum):
        read.clear()
        examine(Listening, corpus, curriculum=curriculum, scorer="never loaded", exposures=[1, 2])
        return set(read)

    corpus = write_fields_corpus(tmp_path / "a.txt")
    assert sentences_under("representative") != sentences_under("random")


def test_fiction_has_horses_and_no_routers(mirror):
    pools = fiction_pools(["horse", "router"], 16, 0)
    assert list(pools) == ["horse"]
    assert [plain_words(sentence).count("horse") for sentence in pools["horse"]] == [1] * 16
