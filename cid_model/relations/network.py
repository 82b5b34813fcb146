"""The knowledge-attention network: one reading of an article, then every pair at once."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cid_model.knowledge.evidence import MARKER, NULL, RELATED, THERAPEUTIC
from cid_model.network.encoder import Encoder, EncoderConfig
from cid_model.relations.attention import KnowledgeAttention
from cid_model.relations.batch import FEATURES, SENTENCE_GAPS, TOKEN_GAPS, Batch
from cid_model.relations.inputs import COUNTS, SLOTS

EVIDENCE_TYPES = (MARKER, THERAPEUTIC, RELATED, NULL)  # The first three are the first columns of the counts.
SIZE = 256
MESSAGE = 32
KNOWLEDGE = 64
PROFILE = FEATURES + COUNTS + 9


@dataclass
class Reading:
    """What the text alone says."""

    states: Tensor  # [articles, length, size]
    pairs: Tensor  # [pairs, SIZE]
    strength: Tensor  # [pairs]: the log-sum-exp of the pair's link scores
    link_weights: Tensor  # [links]: each pair's sum to 1


@dataclass
class Verdict:
    logits: Tensor  # [pairs, 2]: induces, treats
    attention: Tensor  # [pairs, len(EVIDENCE_TYPES)]


def pool(values: Tensor, groups: Tensor, count: int, how: str) -> Tensor:
    """Reduce the rows of each group; an empty group gives zeros."""
    index = groups.view(-1, *[1] * (values.dim() - 1)).expand_as(values)
    return values.new_zeros(count, *values.shape[1:]).scatter_reduce(
        0, index, values, how, include_self=False
    )


def context_features(counts: Tensor, batch: Batch) -> Tensor:
    """The counts, and how the pair's compare with its rivals' in the article: [pairs, COUNTS + 6]."""
    logs = counts.float().log1p()
    rivals = [pool(logs[:, :3], ends, batch.entities, "amax")[ends] for ends in batch.pairs.T[:2]]
    return torch.cat([logs, *(logs[:, :3] - rival for rival in rivals)], 1) / 2


def profile_features(counts: Tensor, batch: Batch) -> Tensor:
    """All that is known of a pair without reading a word: [pairs, PROFILE]."""
    return torch.cat([batch.features, context_features(counts, batch), counts[:, :3] > 0], 1)


def new_profile() -> nn.Module:
    return nn.Sequential(
        *(nn.Linear(PROFILE, 128), nn.GELU(), nn.Dropout(0.3)),
        *(nn.Linear(128, 64), nn.GELU(), nn.Dropout(0.2)),
        nn.Linear(64, 2),
    )


class Rivalry(nn.Module):
    """Lets a pair see those it competes with: same chemical, disease or article; broader; narrower."""

    def __init__(self) -> None:
        super().__init__()
        self.send = nn.Linear(SIZE, 5 * MESSAGE)
        self.update = nn.Sequential(
            nn.Linear(SIZE + 5 * MESSAGE, SIZE), nn.GELU(), nn.Dropout(0.1), nn.Linear(SIZE, SIZE)
        )
        self.norm = nn.LayerNorm(SIZE)

    def forward(self, pairs: Tensor, batch: Batch) -> Tensor:
        *to_groups, upward, downward = functional.softplus(self.send(pairs)).chunk(5, 1)
        general, specific = batch.hierarchy.T
        heard = [
            pool(message, group, batch.entities, "amax")[group] - message
            for message, group in zip(to_groups, batch.pairs.T, strict=True)
        ]
        heard.append(pool(upward[specific], general, len(pairs), "amax"))
        heard.append(pool(downward[general], specific, len(pairs), "amax"))
        output: Tensor = self.norm(pairs + self.update(torch.cat([pairs, *heard], 1)))
        return output


class RelationNetwork(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.marks = nn.ModuleList(nn.Embedding(count, config.size) for count in (5, 1 + 2 * SLOTS, 2))
        self.mention = nn.Linear(2 * config.size, 3 * SIZE)
        self.between = nn.Linear(config.size, SIZE)
        self.gaps = nn.ModuleList(nn.Embedding(count, SIZE) for count in (len(TOKEN_GAPS) + 1, SENTENCE_GAPS))
        self.roles = nn.Linear(SIZE, 2 * SIZE)
        self.link = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(SIZE, SIZE), nn.GELU())
        self.link_score = nn.Linear(SIZE, 1)
        self.topic = nn.Linear(config.size, SIZE)
        self.features = nn.Sequential(nn.Linear(FEATURES, SIZE), nn.GELU())
        self.pair = nn.Sequential(nn.Dropout(0.1), nn.Linear(5 * SIZE, SIZE), nn.GELU(), nn.LayerNorm(SIZE))
        self.text_rivalry = Rivalry()

        self.evidence = nn.Parameter(torch.randn(2, len(EVIDENCE_TYPES), KNOWLEDGE) / 2)
        self.attention = KnowledgeAttention(SIZE, KNOWLEDGE, KNOWLEDGE**0.5)
        self.knowledge = nn.Sequential(
            nn.Linear(KNOWLEDGE + COUNTS + 6, SIZE), nn.GELU(), nn.Linear(SIZE, SIZE)
        )
        self.knowledge_rivalry = Rivalry()
        self.classifier = nn.Linear(SIZE, 2)
        self.profile = new_profile()
        for name, parameter in self.named_parameters():
            if name.startswith(("marks", "gaps")):
                nn.init.normal_(parameter, std=0.02)

    def read(self, batch: Batch) -> Reading:
        marks = torch.stack([mark(batch.tokens[..., 1 + n]) for n, mark in enumerate(self.marks)]).sum(0)
        states = self.encoder(batch.tokens[..., 0], marks).float()
        entity, first, last, _, article = batch.mentions.T
        ends = torch.cat([states[article, first], states[article, last]], 1)
        added, multiplied, kept = self.mention(ends).float().chunk(3, 1)

        # The mean state from one mention to the other, by running sums.
        pair, chemical, disease, token_gap, sentence_gap = batch.links.T
        sums = states.cumsum(1)
        opening, closing = (self.between(sums[article, at]).float() for at in (first - 1, last))
        left = torch.where(first[chemical] < first[disease], chemical, disease)
        right = torch.where(last[chemical] > last[disease], chemical, disease)
        between = (closing[right] - opening[left]) / (last[right] - first[left] + 1).unsqueeze(1)
        cause, effect = self.roles(multiplied).chunk(2, 1)
        gaps = self.gaps[0](token_gap) + self.gaps[1](sentence_gap)
        links = self.link(
            added[chemical] + added[disease] + cause[chemical] * effect[disease] + between + gaps
        )

        count = len(batch.pairs)
        scores = self.link_score(links).squeeze(1).float()
        highest = pool(scores.detach(), pair, count, "amax")
        strength = highest + pool((scores - highest[pair]).exp(), pair, count, "sum").log()
        weights = (scores - strength[pair]).exp()

        entities = pool(kept, entity, batch.entities, "amax")
        parts = [
            pool(links * weights.unsqueeze(1), pair, count, "sum"),
            entities[batch.pairs[:, 0]],
            entities[batch.pairs[:, 1]],
            self.topic(states[:, 0])[batch.pairs[:, 2]],
            self.features(batch.features),
        ]
        return Reading(states, self.text_rivalry(self.pair(torch.cat(parts, 1)), batch), strength, weights)

    def judge(self, reading: Reading, batch: Batch, counts: Tensor) -> Verdict:
        """Weigh the evidence, [pairs, COUNTS]. Having no knowledge is the same as knowing of no paper."""
        papers = functional.pad(counts[:, : len(EVIDENCE_TYPES) - 1], (0, 1), value=1)
        evidence = self.evidence[0] + self.evidence[1] * papers.float().log1p().unsqueeze(-1)
        weighed, attention = self.attention(reading.pairs, evidence, papers > 0)
        knowledge = self.knowledge(torch.cat([weighed, context_features(counts, batch)], 1))
        logits = self.classifier(self.knowledge_rivalry(reading.pairs + knowledge, batch)).float()
        # The link scores add to the answer directly, which is what makes them point at the evidence.
        return Verdict(logits + functional.pad(reading.strength.unsqueeze(1), (0, 1)), attention)

    def opinions(self, reading: Reading, batch: Batch, counts: Tensor) -> tuple[Tensor, Tensor]:
        """The logits that calibration turns into scores, [pairs, 3, 2], and the attention weights.

        The rows are: induces, induces by the text alone, treats. The columns are: reader, profile.
        """
        views = (counts, torch.zeros_like(counts))
        verdicts = [self.judge(reading, batch, view) for view in views]
        informed, alone = (
            torch.stack([verdict.logits, self.profile(profile_features(view, batch))], 2)
            for verdict, view in zip(verdicts, views, strict=True)
        )
        return torch.stack([informed[:, 0], alone[:, 0], informed[:, 1]], 1), verdicts[0].attention
