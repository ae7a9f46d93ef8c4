import numpy as np
import pytest
from samples import write_vertical
from scipy.stats import ortho_group

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.learning.background import Background, update
from ctxinfo_lib.learning.pools import Split, plain_words
from ctxinfo_lib.learning.yardstick import Yardstick, aligned_cosines


def test_a_turned_and_shifted_copy_scores_1_and_other_words_0():
    random = np.random.default_rng(0)
    gold, gold_anchors = random.normal(size=(400, 20)), random.normal(size=(300, 20))
    turn = ortho_group.rvs(50, random_state=0)[:20]  # into a larger space
    learned, anchors = gold @ turn, gold_anchors @ turn
    assert aligned_cosines(3 * learned, gold, anchors, gold_anchors) == pytest.approx(1)

    shared = 10 * turn[0]  # what all new words have in common earns nothing
    others = aligned_cosines(learned[::-1] + shared, gold + 10 * np.eye(20)[0], anchors, gold_anchors)
    assert others.mean() == pytest.approx(0, abs=0.05)


@pytest.fixture
def split(tmp_path):
    return Split(Corpus.named(write_vertical(tmp_path / "uk.gz")), "simlex", True, 8, 0, 100_000, 0)


def test_the_gold_model_meets_every_target_and_no_pool(split):
    read = {tuple(sentence) for sentence in Yardstick(split, 8, 1).text()}
    pooled = {tuple(plain_words(sentence)) for pool in split.pools.values() for sentence in pool}
    assert pooled <= set(map(tuple, split.sentences())) and not pooled & read
    assert split.pools.keys() <= {word for sentence in read for word in sentence}


def test_each_target_gets_a_cosine_that_follows_its_sentences(split):
    def cosines(k):
        learner = Background("word2vec", 8, 1, 1, 0)
        model = learner.load(split.settings, lambda: split.background(split.task_words))
        update(model, {word: pool[:k] for word, pool in split.pools.items()}, 5, 0)
        return Yardstick(split, 8, 1).cosines(model)

    few, many = cosines(1), cosines(8)
    assert list(few.index) == list(split.pools) and few.between(-1, 1).all() and (few != many).all()


def test_register_is_the_part_of_a_score_that_mean_vectors_explain(split):
    yardstick, random = Yardstick(split, 8, 1), np.random.default_rng(0)
    noise = {word: random.normal(size=8) for word in split.pools}
    part, _ = yardstick.register(noise)
    remainder, _ = yardstick.register({word: noise[word] - part[word] for word in noise})
    lifted, _ = yardstick.register({word: own + place for place, (word, own) in enumerate(part.items())})
    for word in noise:
        assert part[word].std() > 0 and lifted[word] == pytest.approx(part[word], abs=1e-6)
        assert remainder[word] == pytest.approx(0, abs=1e-6)
