from types import SimpleNamespace

import numpy as np
import torch

from cid_model.network.encoder import Encoder, EncoderConfig
from cid_model.network.storage import MASK, SPECIAL_TOKENS, build_tokenizer
from cid_model.training.adaptation import shredded_words
from cid_model.training.cloze import Cloze

VOCABULARY = [*SPECIAL_TOKENS, "rat", "##s", "liver", "1", "##1"]


def test_the_commonest_shredded_words_are_chosen():
    texts = ["Livers rat rat rat 11 11 11", "rats RATS"]
    assert shredded_words(build_tokenizer(VOCABULARY), texts, 1) == {"rats": [5, 6]}


def test_whole_words_are_hidden_and_never_the_special_tokens():
    row = [*build_tokenizer(VOCABULARY).encode("rats " * 500).ids, 0]
    example = SimpleNamespace(article=SimpleNamespace(tokens=np.array(row)[:, None]))
    cloze = Cloze(Encoder(EncoderConfig(len(VOCABULARY), 0, 8, 1)), VOCABULARY, [example])
    tokens = torch.tensor([row])
    torch.manual_seed(0)
    (places,), answers = cloze.hide(tokens, 0.2)
    assert answers.tolist() == [5, 6] * (len(answers) // 2)
    assert 70 < len(answers) / 2 < 130
    assert not places[[0, -2, -1]].any()
    assert 0.8 < (tokens[0, places] == MASK).float().mean() < 1
    assert tokens[0, ~places].equal(torch.tensor(row)[~places])
