"""Learn the linker's lexicon from labelled articles."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.entities.dictionary import Dictionary
from cid_model.entities.lexicon import Lexicon, Names, spelling
from cid_model.entities.linker import Linker
from cid_model.entities.similar import Floats, SimilarNames, stemmed_names
from cid_model.entities.stems import stems
from cid_model.knowledge.mesh import Mesh
from cid_model.training.corpora import Corpora

FOLDS = 8
HIDDEN = 32
StemmedNames = list[tuple[frozenset[str], str]]


def corpus_lexicon(corpora: Corpora, cdr: Sequence[Document]) -> Lexicon:
    """The shipped recipe: these CDR articles, and the other corpora without their held-out parts."""
    extra = corpora.usable([*corpora.biored, *corpora.ncbi_disease, *corpora.nlm_chem])
    return learn_lexicon(cdr, corpora.mesh, extra, corpora.usable(corpora.chemdisgene))


def learn_lexicon(
    documents: Sequence[Document],
    mesh: Mesh,
    extra: Sequence[Document] = (),
    automatic: Sequence[Document] = (),
) -> Lexicon:
    """`documents` set the conventions, so they must mark both types throughout. `extra` are labelled
    corpora that may follow others or mark one type, and `automatic` are tagged by a program."""
    mesh_names = stemmed_names(mesh)
    guessed = {  # Taggers take short plain words, such as "trans", for names.
        type: {name: ids for name, ids in names.items() if len(name) > 6 or not name.islower()}
        for type, names in _names(automatic, mesh, least=2).items()
    }

    def learn(main: Sequence[Document], more: Sequence[Document]) -> Lexicon:
        labelled, others = _names(main, mesh), _names(more, mesh)
        for type, names in others.items():
            taken = set(map(spelling, labelled[type]))
            labelled[type] |= {
                name: ids
                for name, ids in names.items()
                if spelling(name) not in taken and not name.isupper() and not mesh.named(name, type)
            }
        articles = Counter(
            id for article in main for id in {id for _, _, ids in _links(article, mesh) for id in ids}
        )
        known = [(stems(name), ids[0]) for name, ids in labelled[DISEASE].items() if len(ids) == 1]
        return Lexicon(labelled, guessed, dict(articles), substitutes=_substitutes(mesh_names + known))

    # The ranker must practise on names that are new to its lexicon, as they will be in use.
    examples: list[tuple[Floats, list[bool]]] = []
    for fold in range(FOLDS):
        rest = ([d for i, d in enumerate(group) if i % FOLDS != fold] for group in (documents, extra))
        unseen = [*documents[fold::FOLDS], *extra[fold::FOLDS]]
        examples += _examples(unseen, mesh, learn(*rest), mesh_names)
    lexicon = learn(documents, extra)
    return replace(lexicon, marked=_marked(documents, mesh, lexicon), ranker=_fit_ranker(examples))


def _links(document: Document, mesh: Mesh) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """(Type, name, today's IDs) of each mention, and of each part of a composite one."""
    for mention in document.mentions:
        if mention.type in (CHEMICAL, DISEASE):
            ids = tuple(mesh.current(id, [mention.text]) for id in mention.ids)
            if ids and all(id in mesh for id in ids):
                yield mention.type, mention.text, tuple(sorted(set(ids)))
                if len(mention.parts) == len(ids) > 1:
                    for part, id in zip(mention.parts, ids, strict=True):
                        yield mention.type, part, (id,)


def _names(documents: Iterable[Document], mesh: Mesh, least: int = 1) -> Names:
    """The IDs that most articles give each name. A use in a relation counts a little more."""
    votes: defaultdict[tuple[str, str], dict[tuple[str, ...], float]] = defaultdict(
        lambda: defaultdict(float)
    )
    written: dict[tuple[str, str], str] = {}
    for document in documents:
        related = {mesh.current(r.disease) for r in document.relations}
        for type, name, ids in dict.fromkeys(_links(document, mesh)):
            votes[type, spelling(name)][ids] += 1 + any(id in related for id in ids) / 4
            written.setdefault((type, spelling(name)), name)
    names: Names = {CHEMICAL: {}, DISEASE: {}}
    for (type, key), counts in votes.items():
        ids, count = max(counts.items(), key=lambda vote: vote[1])
        if count == 1 and len(ids) == 1 and len(key) > 4:  # One passing use doesn't overrule MeSH.
            ids = tuple(mesh.named(written[type, key], type)[:1]) or ids
        if key and (count >= least or len(key) > 5):
            names[type][written[type, key]] = list(ids)
    return names


def _substitutes(names: StemmedNames) -> dict[str, dict[str, float]]:
    """Two stems can stand for each other when swapping them tends to leave a name's concept the same."""
    frames: defaultdict[tuple[str, frozenset[str]], set[str]] = defaultdict(set)
    concepts = defaultdict(set)
    for bag, id in names:
        for stem in bag:
            frames[id, bag - {stem}].add(stem)
            concepts[stem].add(id)
    swaps = {(id, *pair) for (id, _), fillers in frames.items() for pair in permutations(fillers, 2)}
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (stem, other), count in sorted(Counter(swap[1:] for swap in swaps).items()):
        likeness = (count / (min(len(concepts[stem]), len(concepts[other])) + 2)) ** 0.5
        if count >= 2 and likeness >= 0.2:
            found[stem][other] = round(likeness, 2)
    return dict(found)


def _examples(
    documents: Iterable[Document], mesh: Mesh, lexicon: Lexicon, mesh_names: StemmedNames
) -> Iterator[tuple[Floats, list[bool]]]:
    linker, similar = Linker(mesh, lexicon), SimilarNames(mesh, lexicon, mesh_names)
    names = {
        name.lower(): ids
        for document in documents
        for type, name, ids in _links(document, mesh)
        if type == DISEASE and len(ids) == 1 and not name.isupper() and not linker.exact(name, type)
    }
    for name, ids in names.items():
        candidates, features = similar.candidates(name)
        if candidates:
            yield features, [id in ids for id in candidates]


def _fit_ranker(examples: Sequence[tuple[Floats, list[bool]]]) -> list[Any]:
    """A softmax over each name's candidates and "none of these"."""
    import torch  # Only here, so that a lexicon's users needn't load it.

    if not examples:
        return []
    pad = torch.nn.utils.rnn.pad_sequence
    features = pad(
        [torch.tensor(np.array(rows), dtype=torch.float32) for rows, _ in examples], batch_first=True
    )
    absent = ~pad([torch.ones(len(right), dtype=torch.bool) for _, right in examples], batch_first=True)
    targets = torch.tensor([right.index(True) + 1 if any(right) else 0 for _, right in examples])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        layers = [torch.nn.Linear(features.shape[-1], HIDDEN), torch.nn.Linear(HIDDEN, 1)]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1])
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02, weight_decay=3e-3)
    for _ in range(200):
        optimizer.zero_grad()
        logits = network(features)[..., 0].masked_fill(absent, -1e4)
        loss = torch.nn.functional.cross_entropy(torch.nn.functional.pad(logits, (1, 0)), targets)
        torch.autograd.backward(loss)
        optimizer.step()
    return [
        [part.detach().double().round(decimals=4).tolist() for part in (x.weight.T, x.bias)] for x in layers
    ]


def _marked(documents: Iterable[Document], mesh: Mesh, lexicon: Lexicon) -> dict[str, float]:
    """The log odds that an article marks a name that the dictionary finds: low for "lead" and "syndrome"."""
    dictionary = Dictionary(mesh, lexicon, -math.inf)
    articles: Counter[tuple[str, bool]] = Counter()
    for document in documents:
        starts = {position for mention in document.mentions for position in range(mention.start, mention.end)}
        articles.update({(spelling(m.text), m.start in starts) for m in dictionary.find(document.text)})
    return {
        key: round(math.log((articles[key, True] + 0.5) / (articles[key, False] + 0.5)), 1)
        for key, _ in articles
    }
