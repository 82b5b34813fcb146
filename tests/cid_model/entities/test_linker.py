import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.bundle import SHIPPED_TAGGER
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.linker import Linker
from cid_model.knowledge.mesh import shipped_mesh


@pytest.fixture(scope="module")
def linker():
    return Linker(shipped_mesh(), Lexicon.load(SHIPPED_TAGGER))


def article(text, type, *names):
    """Each name is marked where it last stands."""
    mentions = (Mention(text.rindex(name), text.rindex(name) + len(name), name, type) for name in names)
    return Document("1", text, "", tuple(mentions))


def linked(linker, text, type, *names):
    mention = linker.link(article(text, type, *(names or [text]))).mentions[-1]
    return [linker.mesh.name(id) for id in mention.ids]


@pytest.mark.parametrize(
    ("name", "concept"),
    [
        ("CISPLATIN", "Cisplatin"),
        ("Tylenol", "Acetaminophen"),
        ("β-carotene", "beta Carotene"),
        ("[125I]-cisplatin", "Cisplatin"),
        ("(+/-)-carvedilol", "Carvedilol"),
        ("carvedilol mesylate", "Carvedilol"),
        ("venlafaxine", "Venlafaxine Hydrochloride"),
        ("carvedillol", "Carvedilol"),
    ],
)
def test_chemicals(linker, name, concept):
    assert linked(linker, name, CHEMICAL) == [concept]


@pytest.mark.parametrize(
    ("name", "concepts"),
    [
        ("Acute renal failure", ["Acute Kidney Injury"]),
        ("severe necrotising pancreatitis, acute", ["Pancreatitis, Acute Necrotizing"]),
        ("hyperkalaemias", ["Hyperkalemia"]),
        ("gastric and ovarian cancers", ["Stomach Neoplasms", "Ovarian Neoplasms"]),
        ("cancer of the tongue or thyroid", ["Tongue Neoplasms", "Thyroid Neoplasms"]),
        ("head and neck neoplasms", ["Head and Neck Neoplasms"]),
    ],
)
def test_diseases(linker, name, concepts):
    assert linked(linker, name, DISEASE) == concepts


@pytest.mark.parametrize(
    ("name", "type"),
    [
        ("zorvatinib", CHEMICAL),
        ("cisplatin-7", CHEMICAL),
        ("XQ-90417", CHEMICAL),
        ("Zorblax syndrome", DISEASE),
    ],
)
def test_no_id_rather_than_a_wrong_one(linker, name, type):
    assert linked(linker, name, type) == []


def test_a_composite_names_its_parts(linker):
    name = "gastric and ovarian cancers"
    assert linker.link(article(name, DISEASE, name)).mentions[0].parts == (
        "gastric cancers",
        "ovarian cancers",
    )


def test_a_short_form_means_what_its_article_says(linker):
    assert linked(linker, "Multiple sclerosis (MS) was rare. MS rose.", DISEASE, "MS") == [
        "Multiple Sclerosis"
    ]
    assert linked(linker, "Mitral stenosis (MS) was rare. MS rose.", DISEASE, "MS") == [
        "Mitral Valve Stenosis"
    ]
    assert (
        linked(
            linker,
            "Ziprotamine (ZP) and zorvatinib acid (ASA). ASA rose.",
            CHEMICAL,
            "zorvatinib acid",
            "ASA",
        )
        == []
    )


def test_the_files_own_ids_stay_and_guide_the_rest(linker):
    given_id = Mention(0, 6, "Zorvex", CHEMICAL, ("C000002",))
    gene = Mention(11, 20, "cisplatin", "Gene")
    document = Document(
        "1", "Zorvex and cisplatin, zorvex", "", (given_id, gene, Mention(22, 28, "zorvex", CHEMICAL))
    )
    proposed = Mention(22, 28, "zorvex", CHEMICAL, ("C000002",), origin=Origin.LINKER)
    assert linker.link(document).mentions == (given_id, gene, proposed)


PIECES = st.sampled_from(
    ["renal", "failure", " and ", " of ", ", ", "/", " (", ")", "RF", " ", "-", "İ", "ß"]
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(PIECES | st.text(max_size=3), max_size=12).map("".join), st.sampled_from([CHEMICAL, DISEASE]))
def test_any_name_gets_known_ids_or_none(linker, name, type):
    [mention] = linker.link(article(name, type, name)).mentions
    assert all(id in linker.mesh for id in mention.ids)
    assert len(mention.parts) in (0, len(mention.ids))
