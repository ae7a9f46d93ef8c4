"""BERT used in the plain way, as the baseline for scoring and for training."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import torch
from torch.nn.utils.rnn import pad_sequence

from ctxinfo_lib.encoders.loading import load_bert
from ctxinfo_lib.encoders.pieces import PADDING, Batch
from ctxinfo_lib.encoders.products import fast_products
from ctxinfo_lib.models.network import Network
from ctxinfo_lib.models.setup import BATCH_SIZE
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.text.words import BLANK


@torch.no_grad()
def plain_loop(encoder: str, sentences: Sequence[str], words: Sequence[str]) -> None:
    """Float32, padded batches of 16 in corpus order, and no head."""
    bert = load_bert(encoder, torch.device("cpu"))
    texts = [text.replace(BLANK, bert.tokenizer.mask_token) for text in map(mask, sentences, words)]
    for start in range(0, len(texts), 16):
        bert.base(**bert.tokenizer(texts[start : start + 16], padding=True, return_tensors="pt"))


class RecomputingNetwork(Network):
    """Runs the frozen layers again at each step, on a padded batch. It takes no lexical features."""

    def _batches(self, table: pd.DataFrame, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Batch, None]]:
        bert = load_bert(self.setup.encoder, self.device)
        for start in range(0, len(rows), BATCH_SIZE):
            chosen = rows[start : start + BATCH_SIZE]
            pieces = bert.pieces(table["text"].iloc[chosen].tolist(), self.setup.max_pieces, by_word=False)
            ids, roles = (list(map(torch.tensor, side)) for side in zip(*pieces, strict=True))
            padded_ids = pad_sequence(ids, True, bert.tokenizer.pad_token_id)
            padded_roles = pad_sequence(roles, True, PADDING)
            with torch.no_grad(), bert.without_last_layer(), fast_products():
                output = bert.base(input_ids=padded_ids, attention_mask=padded_roles != PADDING)
            yield chosen, Batch(output.last_hidden_state, padded_roles), None
