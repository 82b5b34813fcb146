"""Turn a general English encoder into a biomedical one: new words, then masked-language training."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from cid_model.network.encoder import WINDOW, Encoder, EncoderConfig, padded
from cid_model.network.storage import MASK, SPECIAL_TOKENS, build_tokenizer
from cid_model.training.loop import Schedule, fit
from cid_model.training.workspace import Workspace

MASKED_SHARE = 0.25
FIRST_ASIAN_LETTER = "\u3000"
LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "norm": "output.LayerNorm",
}


def read_pretrained(name: str) -> tuple[dict[str, Tensor], list[str]]:
    """An uncased BERT from the model hub or a folder, as `Encoder`'s weights, with its vocabulary."""
    files = ["model.safetensors", "vocab.txt"]
    folder = Path(name) if Path(name).is_dir() else Path(snapshot_download(name, allow_patterns=files))
    # The oldest checkpoints call a norm's weight and bias gamma and beta.
    bert = {
        key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): value.float()
        for key, value in load_file(folder / files[0]).items()
    }
    weights = {
        "words.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"]
        + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for layer in {key.split(".")[2] for key in bert if key.startswith("encoder.layer.")}:
            theirs = f"encoder.layer.{layer}"
            parts = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{layer}.qkv.{kind}"] = torch.cat(parts)
            for ours, part in LAYER_PARTS.items():
                weights[f"layers.{layer}.{ours}.{kind}"] = bert[f"{theirs}.{part}.{kind}"]
    return weights, (folder / files[1]).read_text("utf-8").removesuffix("\n").split("\n")


def fit_vocabulary(
    embeddings: Tensor, vocabulary: list[str], texts: Sequence[str], new_words: int
) -> tuple[Tensor, list[str]]:
    """Drop the pieces that biomedical text never uses, and add the words that it shreds most often."""
    tokenizer = build_tokenizer(vocabulary)
    words: Counter[str] = Counter()
    for text in texts:
        normal = tokenizer.normalizer.normalize_str(text)
        words.update(word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(normal))
    encodings = tokenizer.encode_batch(list(words), add_special_tokens=False)
    pieces = {word: encoding.ids for word, encoding in zip(words, encodings, strict=True)}
    used = {piece for ids in pieces.values() for piece in ids}
    kept = list(SPECIAL_TOKENS) + [
        piece
        for index, piece in enumerate(vocabulary)
        if piece not in SPECIAL_TOKENS
        and (index in used or (len(letter := piece.removeprefix("##")) == 1 and letter < FIRST_ASIAN_LETTER))
    ]
    added = [word for word, _ in words.most_common() if len(pieces[word]) > 1 and word.isalpha()][:new_words]
    means = [embeddings[pieces[word]].sum(0) / len(pieces[word]) ** 0.5 for word in added]
    return torch.stack([*embeddings[[tokenizer.token_to_id(piece) for piece in kept]], *means]), kept + added


class MaskedLanguageModel(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        size = encoder.config.size
        self.encoder = encoder
        self.transform = nn.Sequential(nn.Linear(size, size), nn.GELU(), nn.LayerNorm(size))
        self.bias = nn.Parameter(torch.zeros(encoder.config.vocabulary))


def adapt(encoder: Encoder, vocabulary: list[str], texts: list[str], schedule: Schedule, device: str) -> None:
    """Train the encoder in place to fill in whole words."""
    examples = [
        np.array(e.ids[:WINDOW], np.int32) for e in build_tokenizer(vocabulary).encode_batch_fast(texts)
    ]
    begins_word = torch.tensor([not piece.startswith("##") for piece in vocabulary], device=device)
    model = MaskedLanguageModel(encoder)
    frequencies = np.bincount(np.concatenate(examples), minlength=len(vocabulary)) + 1
    model.bias.data = torch.from_numpy(np.log(frequencies / frequencies.sum())).float()

    def loss(batch: list[NDArray[np.int32]]) -> Tensor:
        tokens = torch.from_numpy(padded(batch)).to(device)
        word = begins_word[tokens].cumsum(1) - 1
        draw = torch.rand(tokens.shape, device=device).gather(1, word) / MASKED_SHARE
        chosen = (draw < 1) & (tokens >= len(SPECIAL_TOKENS))
        places = chosen.flatten().nonzero().squeeze(1)
        # Some chosen words stay, so that the states of visible words are trained too.
        states = encoder(tokens.masked_fill(chosen & (draw < 0.9), MASK)).flatten(0, 1)[places]
        logits = functional.linear(model.transform(states), encoder.words.weight, model.bias)
        return functional.cross_entropy(logits, tokens.flatten()[places])

    fit(
        "Adapting the encoder",
        model,
        examples,
        [len(example) for example in examples],
        loss,
        schedule,
        device,
    )


def train_encoder(work: Workspace, name: str) -> None:
    corpora, settings = work.corpora, work.config["encoder"]
    labelled = corpora.cdr("train") + corpora.usable(corpora.chemdisgene + corpora.biored)
    others = corpora.ncbi_disease + corpora.nlm_chem + [report.document for report in corpora.ade]
    texts = [document.text for document in labelled + others + corpora.unlabelled]
    weights, vocabulary = read_pretrained(settings["pretrained"])
    words, work.vocabulary = fit_vocabulary(weights["words.weight"], vocabulary, texts, settings["new_words"])
    layers = sum(key.endswith("qkv.weight") for key in weights)
    encoder = Encoder(EncoderConfig(len(words), layers, words.shape[1], settings["heads"]))
    encoder.load_state_dict(weights | {"words.weight": words})
    work.seed()
    adapt(encoder, work.vocabulary, texts, work.schedule("encoder"), work.device)
    work.save(name, work.manifest("encoder", encoder), encoder)
