import pins
from samples import cluster

NOTEBOOK = "05_nonce2vec"
SMALL = {"dimensions": 8, "repeats": 1, "background_words": 30000, "background_epochs": 1, "ks": "2,4"}


def test_both_designs_and_every_learner_on_a_cluster(tmp_path):
    grid = {
        "nonce": [{}, {"curriculum": "representative"}],
        "nonce_shared": [{"scorer": "fast", "curriculum": "high"}],
        "nonce_rates": [{"scorer": "fast", "curriculum": "random", "alpha": [0.5, 2], "k": 2}],
        "nonce_crossed": [{"scorer": ["fast", "length_chars"]}],
        "nonce_variants": [{"scorer": "fast", "curriculum": ["low", "random", "non_low", "high"]}],
    }
    with cluster(1) as workers:
        folder = pins.run(tmp_path, NOTEBOOK, grid, scheduler=workers.scheduler_address, **SMALL)
        assert workers.scheduler.n_tasks >= len(pins.tables(folder)["nonce"])
    pins.check("05", folder, NOTEBOOK, unsteady="representative")  # rounding can change its choice


def test_the_benchmarks_alone(tmp_path, mirror):
    grid = {"nonce_benchmarks": [{"benchmark": ["definitions", "chimeras"]}]}
    folder = pins.run(tmp_path, NOTEBOOK, grid, only="nonce_benchmarks", **SMALL)
    pins.check("05_benchmarks", folder, NOTEBOOK)
