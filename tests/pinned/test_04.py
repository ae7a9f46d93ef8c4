import pins

NOTEBOOK = "04_batch_curricula"
SMALL = {"dimensions": 8, "repeats": 1, "background_words": 30000, "background_epochs": 1}
LARGE = {"curriculum": ["low", "random", "high"], "pool": 12, "k": [6, 12]}


def test_every_table_curriculum_and_learner(tmp_path):
    grid = {
        "curricula": [{}, {"scorer": "length_chars", "learner": "word2vec"}],
        "curricula_plain": [{"learner": "word2vec", "k": 2}],
        "curricula_large": [{"learner": "word2vec", "scorer": "length_chars", **LARGE}],
    }
    pins.check("04", pins.run(tmp_path, NOTEBOOK, grid, ks="2,4,8", **SMALL), NOTEBOOK)
