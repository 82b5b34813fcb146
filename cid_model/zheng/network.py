"""The network of the paper's Figure 1."""

from typing import cast

import torch
from torch import Tensor, nn

from cid_model.relations.attention import Aggregate, KnowledgeAttention
from cid_model.zheng.examples import RELATIONS
from cid_model.zheng.settings import Settings


class LastStates(nn.Module):
    """A BLSTM's last state in each direction, side by side."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        # The bias is the weight of one more input, 1 at a step and 0 in the padding. The backward LSTM then
        # stays at zero through the padding without packed sequences, which oneDNN's fast LSTM can't take.
        self.lstm = nn.LSTM(input_size + 1, size // 2, bias=False, batch_first=True, bidirectional=True)
        for name, weight in self.lstm.named_parameters():  # Keras's initial values.
            if name.startswith("weight_hh"):
                nn.init.orthogonal_(weight)
            else:
                nn.init.xavier_uniform_(weight)
                weight.data[:, -1] = torch.tensor([0, 1, 0, 0]).repeat_interleave(size // 2)

    def forward(self, steps: Tensor, present: Tensor) -> Tensor:
        """[rows, size] from steps [rows, length, input_size], which are padded at the end."""
        mask = present.unsqueeze(-1).to(steps.dtype)
        forward, backward = self.lstm(torch.cat([steps * mask, mask], -1))[0].chunk(2, -1)
        last = (present.sum(1) - 1).clamp(min=0)[:, None, None].expand(-1, 1, forward.shape[-1])
        return torch.cat([forward.gather(1, last).squeeze(1), backward[:, 0]], -1)


class Network(nn.Module):
    def __init__(self, settings: Settings, words: int, tags: int) -> None:
        super().__init__()
        self.settings = settings
        self.dropout = nn.Dropout(settings.dropout)
        self.words = nn.Embedding(words, settings.word_size, padding_idx=0)
        self.tags = nn.Embedding(tags, settings.tag_size, padding_idx=0) if settings.parts_of_speech else None
        input_size = settings.word_size + settings.tag_size * settings.parts_of_speech
        self.sentence = LastStates(input_size, settings.sentence_size)

        self.lstm = self.cnn = None
        size = settings.sentence_size * settings.title
        if "lstm" in settings.document:
            self.lstm = LastStates(settings.sentence_size, settings.document_size)
            size += settings.document_size
        if "cnn" in settings.document:
            self.cnn = nn.Conv1d(settings.sentence_size, settings.filters, settings.window, padding="same")
            size += settings.filters

        self.relations = self.attention = None
        attended, _, self.aggregate = settings.knowledge.rpartition("_")
        if settings.knowledge != "none":
            width = settings.knowledge_size
            self.relations = nn.Embedding(len(RELATIONS), width)
            nn.init.uniform_(self.relations.weight, -0.05, 0.05)
            if attended:
                self.attention = KnowledgeAttention(size, width, width, cast(Aggregate, self.aggregate))
            size += width * (len(RELATIONS) if self.aggregate == "con" else 1)
        self.beta = nn.Parameter(torch.ones(2), requires_grad=settings.beta == "learned")
        self.output = nn.Linear(size, 2)

    def read_sentences(self, tokens: Tensor) -> Tensor:
        """[sentences, sentence_size] from word and tag rows [sentences, length, 2], padded with 0."""
        vectors = self.words(tokens[..., 0])
        if self.tags:
            vectors = torch.cat([vectors, self.tags(tokens[..., 1])], -1)
        sentences: Tensor = self.sentence(self.dropout(vectors), tokens[..., 0] != 0)
        return sentences

    def read_articles(self, sentences: Tensor, present: Tensor) -> Tensor:
        """A' [pairs, size] from each pair's sentence vectors [pairs, length, sentence_size], title first."""
        parts = []
        if self.lstm:
            parts.append(self.lstm(self.dropout(sentences), present))
        if self.cnn:
            windows = self.cnn((sentences * present.unsqueeze(-1)).transpose(1, 2)).relu()
            parts.append((windows * present.unsqueeze(1)).amax(-1))
        if self.settings.title:
            parts.append(sentences[:, 0])
        return torch.cat(parts, -1)

    def classify(self, text: Tensor, slots: Tensor) -> tuple[Tensor, Tensor | None]:
        """Logits [pairs, 2] and attention weights [pairs, 4], from A' and relation rows [pairs, 4]."""
        parts, weights = [self.beta[0] * text], None
        if self.relations:
            relations = self.relations(slots)
            if self.attention:
                knowledge, weights = self.attention(text, relations)
            else:
                knowledge = relations.sum(1) if self.aggregate == "sum" else relations.flatten(1)
            parts.append(self.beta[1] * knowledge)
        return self.output(self.dropout(torch.cat(parts, -1))), weights
