"""The one training loop behind every stage of the recipe."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from cid_model.network.devices import reading_dtype

Example = TypeVar("Example")
RAMP = 0.1
POOL = 16  # Batches sorted by length together: little padding, and still well shuffled.


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float  # For the encoder.
    head_rate: float = 1e-3  # For the rest, and for the words when they are trained.
    ramp: float = RAMP  # The share of the steps over which the encoder's rate rises.


def _batches(lengths: Sequence[int], schedule: Schedule, rng: random.Random) -> list[list[int]]:
    batches = []
    for _ in range(schedule.epochs):
        order, epoch = rng.sample(range(len(lengths)), len(lengths)), []
        for start in range(0, len(order), POOL * schedule.batch):
            pool = sorted(order[start : start + POOL * schedule.batch], key=lengths.__getitem__)
            epoch += [pool[at : at + schedule.batch] for at in range(0, len(pool), schedule.batch)]
        batches += rng.sample(epoch, len(epoch))
    return batches


def _rate(steps: int, ramp: float, step: int) -> float:
    return min((step + 1) / steps / ramp, (1 - step / steps) / (1 - RAMP))


def fit(
    name: str,
    network: nn.Module,
    examples: Sequence[Example],
    lengths: Sequence[int],
    loss: Callable[[list[Example]], Tensor],
    schedule: Schedule,
    device: str,
    train_words: bool = False,
) -> None:
    """AdamW, with rates that rise and then fall to zero. Seeded by torch's seed."""
    batches = _batches(lengths, schedule, random.Random(int(torch.randint(2**31, ()))))
    network.to(device).train()
    # Frozen, the words that training never shows stay comparable with those that it does.
    network.get_submodule("encoder.words").requires_grad_(train_words)
    in_encoder = {
        parameter: key.startswith("encoder.") and not key.startswith("encoder.words.")
        for key, parameter in network.named_parameters()
    }
    groups = [
        {"params": [parameter for parameter in in_encoder if in_encoder[parameter] == inner], "lr": rate}
        for inner, rate in ((True, schedule.rate), (False, schedule.head_rate))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps, parameters = max(len(batches), 1), list(network.parameters())
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, [partial(_rate, steps, ramp) for ramp in (schedule.ramp, RAMP)]
    )
    progress = tqdm(batches, desc=name, unit="batch", mininterval=1)
    for step, batch in enumerate(progress):
        with torch.autocast(
            torch.device(device).type, torch.bfloat16, reading_dtype(device) != torch.float32
        ):
            value = loss([examples[index] for index in batch])
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
        # Reading the loss waits for the GPU, so it is done rarely.
        if step % 50 == 0:
            progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
    network.eval()
