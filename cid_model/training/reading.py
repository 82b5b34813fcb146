"""Train the relation network's reader."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cid_model.network import storage
from cid_model.network.devices import in_batches, reading_dtype
from cid_model.network.storage import MASK
from cid_model.relations.batch import Batch
from cid_model.relations.inputs import SLOTS, Floats
from cid_model.relations.network import RelationNetwork
from cid_model.training.cloze import Cloze
from cid_model.training.examples import Example, by_article, stacked
from cid_model.training.loop import Schedule, fit
from cid_model.training.workspace import Workspace

THINNED_SHARE = 0.15  # Of articles: they see a fraction of CTD, as with a team's few relations.
LABEL_WEIGHTS = (1.0, 0.5)
LEAST_SPREAD = 0.1  # A sound encoder has 0.5 or more.
CLOZE_WEIGHT = 0.1
# Real text has no masks, so over the last steps they are fewer and count for less.
CLOZE_UNTIL, CLOZE_EASE = 0.85, 0.3


def _hide_names(batch: Batch, share: float) -> None:
    """Mask every mention of some entities, so that the network reads and doesn't only remember."""
    slots = batch.tokens[..., 2]
    hidden = torch.rand(len(slots), 1 + 2 * SLOTS, device=slots.device) < share
    batch.tokens[..., 0].masked_fill_(hidden.gather(1, slots) & (slots > 0), MASK)


def thinned(counts: Tensor, batch: Batch) -> Tensor:
    chance, kept = torch.rand(2, len(batch.tokens), device=counts.device)
    share = torch.where(chance < THINNED_SHARE, kept**3, 1)[batch.pairs[:, 2:]]
    return (counts * share + torch.rand_like(share) * 0.999).floor()


def pair_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Summed over pairs, for logits [2, pairs, 2]: judged without knowledge, and with it.

    Training on both makes one network right, and calibrated, whether CTD is loaded or not.
    """
    goal, known = targets.nan_to_num().expand_as(logits), targets.new_tensor(LABEL_WEIGHTS) * ~targets.isnan()
    return functional.binary_cross_entropy_with_logits(logits, goal, known, reduction="sum") / 2


def pairs_a_batch(schedule: Schedule, examples: Sequence[Example]) -> float:
    """A constant divisor weighs every pair alike, whatever it is batched with."""
    return schedule.batch * float(np.mean([len(example.targets) for example in examples]))


def load_reader(work: Workspace, *stages: str) -> RelationNetwork:
    """The mean of the stages' weights, which is a sound network if they all set out from the same one."""
    weights = [storage.read_weights(work.folder / stage) for stage in stages]
    network = RelationNetwork(work.encoder_config)
    network.load_state_dict({key: torch.stack([w[key] for w in weights]).mean(0) for key in weights[0]})
    return network


def fit_reader(
    work: Workspace, name: str, settings: str, network: RelationNetwork, examples: Sequence[Example]
) -> None:
    """`settings` is the config's section."""
    schedule, hidden_names = work.schedule(settings), work.config[settings]["hidden_names"]
    divisor = pairs_a_batch(schedule, examples)

    hidden_words, steps = work.config[settings].get("hidden_words"), count()
    cloze = Cloze(network.encoder, work.vocabulary, examples) if hidden_words else None

    def loss(chosen: list[Example]) -> Tensor:
        batch, counts, targets = stacked(chosen, work.device)
        ease = (
            1 if next(steps) * schedule.batch < CLOZE_UNTIL * schedule.epochs * len(examples) else CLOZE_EASE
        )
        hidden = cloze.hide(batch.tokens[..., 0], hidden_words * ease) if cloze else None
        _hide_names(batch, hidden_names)
        reading = network.read(batch)
        views = (counts * 0, thinned(counts, batch))
        logits = torch.stack([network.judge(reading, batch, view).logits for view in views])
        value = pair_loss(logits, targets) / divisor
        if cloze and hidden:
            places, answers = hidden
            value = value + CLOZE_WEIGHT * ease * cloze.loss(reading.states[places], answers)
        return value

    fit_checked(work, name, settings, network, examples, loss, cloze)


def fit_checked(
    work: Workspace,
    name: str,
    settings: str,
    network: RelationNetwork,
    examples: Sequence[Example],
    loss: Callable[[list[Example]], Tensor],
    cloze: Cloze | None = None,
) -> None:
    """Train a reader on any loss, and refuse it if it no longer reads."""
    schedule = work.schedule(settings)
    trained = (
        nn.ModuleDict({"encoder": network.encoder, "reader": network, "cloze": cloze}) if cloze else network
    )
    fit(name, trained, examples, _lengths(examples), loss, schedule, work.device, train_words=bool(cloze))
    if _spread(network, examples[0], work.device) < LEAST_SPREAD:
        raise ValueError(f"{name}: the encoder collapsed. Lower `rate` or raise `ramp` in [{settings}].")


@torch.no_grad()
def _spread(network: RelationNetwork, example: Example, device: str) -> float:
    """How far an article's words differ in state. Near 0 nothing is read, though the loss looks fine."""
    states = network.encoder(torch.from_numpy(example.article.tokens[None, :, 0]).to(device))[0]
    return float(states.std(0).norm() / states.norm(dim=1).mean())


def read_opinions(network: RelationNetwork, examples: Sequence[Example], device: str) -> Floats:
    """`network.opinions` of every pair. It leaves the network in reading precision."""
    network.to(device).eval().encoder.to(reading_dtype(device))

    @torch.inference_mode()
    def read(chosen: list[Example]) -> list[Floats]:
        batch, counts, _ = stacked(chosen, device)
        return by_article(network.opinions(network.read(batch), batch, counts)[0].cpu().numpy(), chosen)

    return np.concatenate(in_batches(read, examples, _lengths(examples), device))


def _lengths(examples: Sequence[Example]) -> list[int]:
    return [len(example.article.tokens) for example in examples]
