import gc
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # or Python keeps searching all that torch imports for garbage

ROOT = Path(__file__).parents[1]
_MIRROR = os.environ.get("CTXINFO_MIRROR", "")


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """A private cache, one thread, and no way to reach a data host or the model hub."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTXINFO_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CTXINFO_MIRROR", str(tmp_path_factory.mktemp("empty_mirror")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("no_proxy", "127.0.0.1")
        import torch

        torch.set_num_threads(1)
        patch.setattr("ctxinfo_lib.scorers.fitting._FEWEST_STEPS", 60)  # enough for the miniature encoder
        yield


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def mirror(monkeypatch):
    """The real data, if CTXINFO_MIRROR names a local folder."""
    if not _MIRROR or not Path(_MIRROR).is_dir():
        pytest.skip("CTXINFO_MIRROR is not a local folder")
    monkeypatch.setenv("CTXINFO_MIRROR", _MIRROR)


@pytest.fixture(scope="session")
def encoder(isolated, tmp_path_factory):
    from ctxinfo_lib.data.rated import rated_set
    from ctxinfo_lib.encoders.miniature import save_miniature_encoder
    from ctxinfo_lib.text.words import words

    vocabulary = sorted({word for text in rated_set("demo").load()["text"] for word in words(text)})
    return save_miniature_encoder(tmp_path_factory.mktemp("miniature"), 16, vocabulary)


@pytest.fixture
def setup(encoder):
    from ctxinfo_lib.models.setup import Setup

    return Setup(encoder, device="cpu", epochs=1)


@pytest.fixture(scope="session")
def recipes(encoder):
    from ctxinfo_lib.data.rated import rated_set
    from ctxinfo_lib.scorers.controls import ControlRecipe
    from ctxinfo_lib.scorers.lessons import Lessons
    from ctxinfo_lib.scorers.network import DESIGNS
    from ctxinfo_lib.scorers.recipe import Recipe

    demo = rated_set("demo")
    lessons = Lessons(demo, parts=False)
    small = {kind: replace(DESIGNS[kind], networks=1, blank_networks=1, width=16) for kind in DESIGNS}
    return {
        "best": Recipe("best", (encoder, encoder), lessons, small["best"], demo, demo),
        "fast": Recipe("fast", (encoder,), lessons, small["fast"], demo, lexicon_words=6000),
        "best-1": ControlRecipe("best", (encoder, encoder), demo, demo),
        "fast-1": ControlRecipe("fast", (encoder,), demo),
    }


@pytest.fixture
def miniature_scorers(recipes, tmp_path_factory, monkeypatch):
    """Make the shipped scorers' names mean scorers that were trained on the miniature encoder."""
    folder = tmp_path_factory.mktemp("scorers")
    for name, recipe in recipes.items():
        shutil.copy(recipe.trained_file(), folder / f"{name}.safetensors")
    monkeypatch.setattr("ctxinfo_lib.scorers.saved.SHIPPED", folder)
