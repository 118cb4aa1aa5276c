"""A masked language model of a few kilobytes, with random weights and a token for each letter."""

from string import ascii_lowercase

import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer


def save_tiny_model(folder):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *ascii_lowercase]
    tokens += [f"##{letter}" for letter in ascii_lowercase]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=66,
        initializer_range=0.3,  # so that names differ enough to be told apart when it is frozen
    )
    torch.manual_seed(0)
    BertForMaskedLM(config).save_pretrained(folder)
    return folder
