import pytest
import torch

from cid_model.network import storage
from cid_model.network.devices import in_batches
from cid_model.network.encoder import Encoder, EncoderConfig, attend


@pytest.mark.parametrize("length", [5, 511, 512, 513, 896, 897, 1300])
def test_every_token_is_read_whatever_the_padding(length):
    torch.manual_seed(0)
    encoder = Encoder(EncoderConfig(50, layers=1, size=16, heads=2)).eval()
    tokens = torch.randint(1, 50, (2, 1400))
    tokens[0, length:] = 0
    alone = encoder(tokens[:1, :length])[0]
    assert alone.abs().sum(1).min() > 0
    torch.testing.assert_close(encoder(tokens)[0, :length], alone, atol=1e-5, rtol=0)


def test_attention_in_bfloat16_matches_the_fused_kernel():
    torch.manual_seed(0)
    inputs = torch.randn(3, 2, 6, 20, 8).bfloat16()
    mask = (torch.arange(20) < torch.tensor([[20], [7]]))[:, None, None]
    torch.testing.assert_close(
        attend(*inputs, mask).float(), attend(*inputs.float(), mask), atol=0.03, rtol=0
    )


def test_weights_come_back_within_one_step_of_eight_bits(tmp_path):
    weights = {"large": torch.randn(512, 128), "small": torch.randn(7), "zeros": torch.zeros(512, 128)}
    storage.save(tmp_path, weights, ["[PAD]", "β"])
    restored = storage.read_weights(tmp_path)
    assert (restored["large"] - weights["large"]).abs().max() < weights["large"].abs().max() / 127
    assert restored["small"].equal(weights["small"])
    assert restored["zeros"].equal(weights["zeros"])
    assert storage.read_vocabulary(tmp_path) == ["[PAD]", "β"]


def test_a_batch_that_exhausts_memory_is_halved():
    def run(batch):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return [item * 10 for item in batch]

    assert in_batches(run, [3, 1, 2, 5, 4], [3, 1, 2, 5, 4], "cpu") == [30, 10, 20, 50, 40]


def test_one_article_that_exhausts_memory_is_an_error():
    def run(batch):
        raise torch.OutOfMemoryError

    with pytest.raises(torch.OutOfMemoryError):
        in_batches(run, [1, 2], [1, 2], "cpu")
