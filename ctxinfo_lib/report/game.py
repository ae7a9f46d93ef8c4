"""The first page's game, in which the reader guesses a word. `book/_style/game.js` plays it."""

from collections.abc import Mapping
from html import escape

from ctxinfo_lib.workflow.book import Chapter


def _step(context: str, score: float, clues: str) -> str:
    return (
        f"<li><p>{escape(context)}</p>"
        f'<p class="score"><meter value="{score:.2f}" aria-label="score"></meter> Score <b>{score:.2f}</b>. '
        f"Clues: <i>{escape(', '.join(clues.split()))}</i>.</p></li>"
    )


def game(chapters: Mapping[str, Chapter]) -> str:
    """HTML, which shows every step and the answer unless the script runs."""
    chapter = chapters.get("08_your_own_words")
    if not chapter or (rows := chapter.frame("game")).empty:
        return "*This run has not scored the game's sentences. `ctxinfo run 08` does.*"
    steps = "".join(map(_step, rows["context"], rows["score"], rows["clues"]))
    return (
        f'<div id="game"><ol>{steps}</ol>'
        '<form hidden><input aria-label="Your guess" placeholder="your guess" autocomplete="off" '
        'autocapitalize="none"> <button>Guess</button></form><p role="status"></p>'
        f'<p class="answer">The word is <b>{escape(rows["word"].iloc[0])}</b>.</p></div>'
    )
