import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from samples import toy_sentences, write_vertical

from ctxinfo_lib import UserError
from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.learning.background import Background, study_order, update
from ctxinfo_lib.learning.pools import Split, prepare


@pytest.fixture
def split(tmp_path):
    return Split(Corpus.named(write_vertical(tmp_path / "corpus.gz")), "simlex", True, 8, 0, 10_000, 0)


@pytest.fixture(params=["word2vec", "fasttext"])
def load(request, split):
    background = Background(request.param, 8, 2, 1, 0, 100)
    return lambda: background.load(split.settings, lambda: split.background(split.task_words))


def test_no_target_reaches_the_background(split, load):
    assert list(split.pools) == toy_sentences()[0]
    vocabulary = load().wv.key_to_index.keys()
    assert "qzz" in vocabulary and not vocabulary & split.task_words


def test_one_update_does_not_leak_into_the_next(split, load):
    def learned(part, seed):
        return np.array(list(update(load(), {w: p[part] for w, p in split.pools.items()}, 2, seed).values()))

    first = learned(slice(2), 0)
    assert not np.allclose(first, learned(slice(2, 8), 0))
    assert not np.allclose(first, learned(slice(2), 1))
    np.testing.assert_array_equal(first, learned(slice(2), 0))


def test_a_copy_frees_its_vectors_without_waiting_for_the_garbage_collector(split, load):
    gc.disable()
    try:
        model = load()
        update(model, split.pools, 1, 0)
        vectors = weakref.ref(model.wv)
        del model
        assert vectors() is None
    finally:
        gc.enable()


def test_vectors_are_those_that_gensim_itself_gives(load, tmp_path, monkeypatch):
    monkeypatch.setenv("CTXINFO_CACHE", str(tmp_path / "cache"))
    sentence = ["qau", "newt", "qav", "qbz"]
    model = type(load()).load(str(next(tmp_path.rglob("model"))))
    model.seed, model.random = 3, np.random.RandomState(3)
    model.build_vocab([sentence], update=True, min_count=1)
    model.train([sentence], total_examples=1, epochs=9)
    ours = update(load(), {"newt": [" ".join(sentence)]}, 9, 3, plain=True)
    np.testing.assert_allclose(ours["newt"], model.wv["newt"], atol=1e-7)


@pytest.mark.parametrize("plain", [False, True])
def test_only_a_plain_update_admits_other_words(load, plain):
    model = load()
    update(model, {"newt": ["The newt qau qav."]}, 1, 0, plain)
    assert "newt" in model.wv.key_to_index
    assert ("the" in model.wv.key_to_index) == plain


def test_background_is_capped_and_mixed(split):
    assert 100 <= sum(map(len, replace(split, background_words=100).background(split.task_words))) < 130
    mixed = list(split.background(split.task_words, mixed_in=[["extra"]] * 20))
    assert (len(mixed), mixed.count(["extra"])) == (320, 20)
    assert ["extra"] in mixed[:160] and ["extra"] in mixed[160:]


def test_too_small_a_corpus_is_refused(split):
    with pytest.raises(UserError, match=r"\(read as vertical\) is too small.*0 words have 99"):
        replace(split, sentences_per_word=99).coverage()
    with pytest.raises(UserError, match="lower min_count"):
        Background("word2vec", 8, 10**6, 1, 0).load("tiny", lambda: [["a"]])


def test_a_changed_cached_model_is_not_unpickled(load, tmp_path, monkeypatch):
    monkeypatch.setenv("CTXINFO_CACHE", str(tmp_path / "cache"))
    words = load().wv.index_to_key
    model = next(tmp_path.rglob("model"))
    model.write_bytes(b"cut short")
    assert load().wv.index_to_key == words  # it was built again
    model.write_bytes(bytes(model.stat().st_size))
    with pytest.raises(UserError, match="damaged"):
        load()


def test_splits_share_one_pass_over_the_corpus(split, tmp_path, monkeypatch):
    alone = replace(split, sentences_per_word=5).pools
    monkeypatch.setenv("CTXINFO_CACHE", str(tmp_path / "cache"))
    passes, read = [], Corpus.sentences
    monkeypatch.setattr(Corpus, "sentences", lambda corpus: passes.append(1) or read(corpus))
    splits = [replace(split, sentences_per_word=size) for size in (8, 5, 5)]
    prepare(splits)
    assert [len(own.pools["old"]) for own in splits] == [8, 5, 5]
    assert (splits[1].pools, passes) == (alone, [1])


def test_study_order_goes_round_by_round_only_when_asked():
    curriculum = {word: [f"{turn} {word}" for turn in range(4)] for word in "abcdef"}
    ordered, shuffled = (study_order(curriculum, 0, in_order) for in_order in (True, False))
    assert [sentence[0] for sentence in ordered] == sorted("0123" * 6) != [s[0] for s in shuffled]
    assert sorted(ordered) == sorted(shuffled) != ordered
