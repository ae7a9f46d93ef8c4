import pins

NOTEBOOK = "06_learning_process"
SMALL = {"dimensions": 8, "repeats": 1, "background_words": 30000, "background_epochs": 1, "exposures": "1,2"}


def test_every_test_and_learner(tmp_path):
    folder = pins.run(tmp_path, NOTEBOOK, **SMALL)
    # Confounders tie in frequency, and rounding can change which sentence is the most representative.
    pins.check("06", folder, NOTEBOOK, unsteady="'choice'|representative")
    scores = pins.tables(folder)["process"].groupby(["learner", "test"])["score"].mean()
    assert len(scores) == 7 * 8
    assert scores["frozen"][["stability", "agility"]].tolist() == [1, 0]
    assert scores["additive", "order"] == 1 > scores["forgetful", "order"]


def test_the_move_to_fiction_alone(tmp_path, mirror):
    folder = pins.run(tmp_path, NOTEBOOK, {"genres": [{}]}, only="genres", **SMALL)
    pins.check("06_genres", folder, NOTEBOOK)
