import numpy as np
import pytest
import torch

from cid_model.evaluation.scores import Counts
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.zheng.examples import build_examples
from cid_model.zheng.network import LastStates, Network
from cid_model.zheng.scoring import score
from cid_model.zheng.settings import Settings
from cid_model.zheng.text import read_article
from cid_model.zheng.trainer import Split, Trainer
from cid_model.zheng.vocabulary import Vocabulary
from tests.papers import article, case_report, config

VOCABULARY = Vocabulary(["induced", "treated"], [])
DOCUMENTS = [
    case_report("morphine", "aspirin", "fever", "asthma", "tremor"),
    article("", "Heparin was given. " + "We waited. " * 2 + "Fever came. Tremor came. " + "It passed. " * 40),
]


def build(documents=DOCUMENTS, **changes):
    torch.manual_seed(0)
    network = Network(Settings(**config("zheng2018", **changes)), len(VOCABULARY.words), len(VOCABULARY.tags))
    examples = build_examples([read_article(d, shipped_mesh(), False) for d in documents], VOCABULARY)
    return network, Split(examples, np.tile([0, 3, 2, 3], (len(examples.rows), 1)))


def test_padding_is_as_if_packed():
    states, steps, lengths = LastStates(3, 8), torch.randn(3, 6, 3), torch.tensor([6, 1, 4])
    with_bias = torch.cat([steps, torch.ones(3, 6, 1)], -1)
    packed = torch.nn.utils.rnn.pack_padded_sequence(with_bias, lengths, True, enforce_sorted=False)
    expected = torch.cat(list(states.lstm(packed)[1][0]), -1)
    torch.testing.assert_close(states(steps, torch.arange(6) < lengths[:, None]), expected)


@pytest.mark.parametrize(
    ("changes", "width"),
    [
        ({}, 440 + 300 + 220 + 200),
        ({"knowledge": "none", "parts_of_speech": False}, 960),
        ({"knowledge": "none", "title": False}, 740),
        ({"knowledge": "none", "title": False, "document": "lstm"}, 440),
        ({"knowledge": "none", "title": False, "document": "cnn"}, 300),
        ({"knowledge": "con"}, 1760),
        ({"knowledge": "sum"}, 1160),
        ({"knowledge": "att_con"}, 1760),
        ({"knowledge": "att_max"}, 1160),
        ({"beta": "learned"}, 1160),
    ],
)
def test_each_variant_has_its_size_and_learns(changes, width):
    network, split = build(**changes)
    assert network.output.in_features == width
    before = network.sentence.lstm.weight_hh_l0.clone()
    list(Trainer(network, split, split).epoch())
    assert not torch.equal(network.sentence.lstm.weight_hh_l0, before)
    assert (network.beta.tolist() != [1, 1]) == ("beta" in changes)
    assert (score(network, *split).weights is not None) == network.settings.knowledge.startswith("att_")


def test_training_stops_when_the_held_out_tenth_stops_improving():
    network, split = build(patience=2)
    trainer = Trainer(network, split, split)
    trainer.best_epoch, trainer.history = 1, [Counts(1, 0, 0), Counts(0, 0, 1)]
    assert not trainer.finished
    list(trainer.epoch())
    assert trainer.finished
    assert trainer.best == {}  # The worse epoch did not replace the kept weights.


def test_the_span_is_four_consecutive_sentences():
    network, split = build(DOCUMENTS[1:])
    assert split.examples.distances.tolist() == [3, 4]
    assert (score(network, *split).scores > 0).tolist() == [True, False]


def test_scores_do_not_depend_on_the_batch():
    network, both = build()
    alone = score(network, *build(DOCUMENTS[:1])[1])
    np.testing.assert_allclose(score(network, *both).scores[:6], alone.scores, atol=1e-5)
