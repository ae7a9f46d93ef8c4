import pins
import pytest

from ctxinfo_lib import load_scorer
from ctxinfo_lib.encoders.checkpoints import is_downloaded
from ctxinfo_lib.workflow.record import Record

NOTEBOOK = "08_your_own_words"


def test_the_measures_and_a_sheet_from_an_own_text(tmp_path):
    if not all(map(is_downloaded, load_scorer("best").encoders)):
        pytest.skip("the encoders are not downloaded")
    words, text = tmp_path / "words.txt", tmp_path / "private.txt"
    words.write_text("capstan")
    text.write_text("The sailors turned the capstan to wind in the rope.")
    folder = pins.run(tmp_path, NOTEBOOK, words=words, text=text, scorer="fast")
    pins.check("08", folder, NOTEBOOK)
    assert "The sailors turned the" in (folder / "your_own_words/sheet.html").read_text(encoding="utf-8")
    assert Record.read(folder, NOTEBOOK).own_text == ["words", "text"]
