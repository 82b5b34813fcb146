import random

import pytest

from cid_model import sentences
from cid_model.documents import CHEMICAL, DISEASE
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.training import denials
from cid_model.training.examples import annotated, build_examples
from tests.articles import CATALEPSY, HALOPERIDOL, LIDOCAINE, NAMES, SEIZURES, article

HOST = article("Lidocaine.", "A boy had lidocaine. Seizures followed. The seizures ceased.")
LABELLED = [
    article("Lidocaine.", "Seizures and catalepsy.", causes=[(LIDOCAINE, SEIZURES), (LIDOCAINE, CATALEPSY)]),
    article("Haloperidol, cisplatin.", "Seizures.", causes=[(HALOPERIDOL, SEIZURES)]),
]


def examples(documents):
    return build_examples(documents, annotated, build_tokenizer(SPECIAL_TOKENS), Knowledge(), shipped_mesh())


def edits(host, count=300):
    editor, (example,) = denials.Editor(examples(LABELLED), random.Random(0)), examples([host])
    return [editor.edit(example) for _ in range(count)]


def test_whole_sentences_are_added_and_every_mention_stays_on_its_words():
    def split(document):
        return [document.text[start:end] for start, end in sentences.split(document)]

    added = set()
    for document, _ in edits(HOST):
        assert [sentence for sentence in split(document) if sentence in split(HOST)] == split(HOST)
        assert not set("(|){}") & set(document.text)
        found = article(document.title, document.abstract).mentions
        assert {(m.start, m.end, m.ids) for m in document.mentions} == {
            (m.start, m.end, m.ids) for m in found
        }
        added.add(len(split(document)) - len(split(HOST)))
    assert added == {0, 1, 2}


def test_a_denied_concept_is_a_known_partner_that_nothing_else_mentions():
    seen = set()
    for document, denied in edits(HOST):
        assert all(sum(concept in m.ids for m in document.mentions) == 1 for concept in denied)
        seen |= denied
    assert seen == {CATALEPSY, HALOPERIDOL}


@pytest.mark.parametrize("kind", [CHEMICAL, DISEASE])
def test_only_a_denial_marks_its_concept(monkeypatch, kind):
    name = f"{{new_{kind.lower()}}}"
    monkeypatch.setattr(denials, "DENIALS", (f"never {name}.",))
    monkeypatch.setattr(denials, "OTHERS", (f"also {name}.",))
    for document, denied in edits(HOST, 50):
        assert denied == {i for word, (_, i) in NAMES.items() if f"never {word}" in document.text.lower()}


@pytest.mark.parametrize(("abstract", "denied"), [("", set()), ("It caused no seizures.", {SEIZURES})])
def test_nothing_is_added_to_a_title_alone_or_said_of_a_denied_disease(abstract, denied):
    host = article("Lidocaine." if abstract else "Lidocaine and seizures.", abstract)
    assert edits(host, 20) == [(host, denied)] * 20


@pytest.mark.parametrize(
    ("abstract", "denied"),
    [
        ("None of the patients had nausea or seizures.", True),
        ("It did not significantly induce seizures.", True),
        ("Seizures and falls were not observed.", True),
        ("It had no effect on seizures.", False),
        ("It did not prevent seizures.", False),
        ("There was no pain, but seizures set in.", False),
        ("There was no pain. Seizures set in.", False),
        ("Rats had tremor, with or without seizures.", False),
        ("A boy with no history of illness developed seizures.", False),
        ("Seizures followed. A year on he had no seizures.", False),
    ],
)
def test_real_denials_are_found_unless_people_listed_the_relation(abstract, denied):
    plain, listed = examples(
        [article("Lidocaine.", abstract, causes=c) for c in ([], [(LIDOCAINE, SEIZURES)])]
    )
    assert denials.denied_diseases(plain) == ({SEIZURES} if denied else set())
    assert not denials.denied_diseases(listed)
