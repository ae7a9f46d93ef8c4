"""Sentences, and windows of whole sentences around a blank."""

import sentencex

from ctxinfo_lib.text.words import BLANK, tokens


def sentences(paragraph: str) -> list[str]:
    return [sentence.strip() for sentence in sentencex.segment("en", paragraph) if sentence.strip()]


def sentence_window(masked: str, max_tokens: int) -> str:
    """The sentence with the first blank, grown on its shorter side while whole sentences fit."""
    parts = sentences(masked)
    sizes = [len(tokens(part)) for part in parts]
    centre = next(index for index, part in enumerate(parts) if BLANK in part)
    start, end = centre, centre + 1
    while True:
        room = max_tokens - sum(sizes[start:end])
        left_fits = start > 0 and sizes[start - 1] <= room
        right_fits = end < len(parts) and sizes[end] <= room
        if left_fits and (not right_fits or sum(sizes[start:centre]) <= sum(sizes[centre + 1 : end])):
            start -= 1
        elif right_fits:
            end += 1
        else:
            return " ".join(parts[start:end])
