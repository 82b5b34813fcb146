"""A collection to try the site on. Its abstracts and its knowledge are invented; the concepts are MeSH's."""

from itertools import count, islice
from pathlib import Path

from django.db import transaction

from cid_model.formats import read_documents
from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow
from curator.accounts.members import create_collection
from curator.accounts.models import QueueOrder, User
from curator.extraction.imports import import_documents
from curator.jobs.models import Job
from curator.knowledge.releases import load_private

ARTICLES = Path(__file__).with_name("articles.pubtator")
GUIDELINES = """\
Everything in this collection is invented. Don't cite it.

Accept a pair when the abstract says that the chemical causes, worsens or marks the disease.

Mark it therapeutic when the chemical treats or prevents the disease.

Choose the most specific disease that the text supports, and reject the broader one."""
PAPERS = [
    ("D002945", "D058186", MARKER, 12),  # Cisplatin, acute kidney injury
    ("D002945", "D058186", THERAPEUTIC, 1),
    ("D002945", "D007674", MARKER, 9),  # Cisplatin, kidney diseases
    ("D002945", "D008175", THERAPEUTIC, 20),  # Cisplatin, lung neoplasms
    ("D017294", "D009325", THERAPEUTIC, 8),  # Ondansetron, nausea
    ("D006220", "D002375", MARKER, 15),  # Haloperidol, catalepsy
    ("D006220", "D012559", THERAPEUTIC, 11),  # Haloperidol, schizophrenia
    ("D000638", "D013959", MARKER, 3),  # Amiodarone, thyroid diseases
    ("D000638", "D001281", THERAPEUTIC, 14),  # Amiodarone, atrial fibrillation
    ("D004317", "D009202", MARKER, 18),  # Doxorubicin, cardiomyopathies
    ("D004317", "D001943", THERAPEUTIC, 16),  # Doxorubicin, breast neoplasms
    ("D000082", "D056486", MARKER, 25),  # Acetaminophen, liver injury
    ("D008094", "D018500", MARKER, 4),  # Lithium, nephrogenic diabetes insipidus
    ("D008094", "D001714", THERAPEUTIC, 17),  # Lithium, bipolar disorder
    ("D010862", "D013226", MARKER, 10),  # Pilocarpine, status epilepticus
    ("D003975", "D012640", THERAPEUTIC, 7),  # Diazepam, seizures
    ("D003975", "D012640", MARKER, 2),
    ("D019821", "D012206", MARKER, 5),  # Simvastatin, rhabdomyolysis
    ("D008687", "D003924", THERAPEUTIC, 22),  # Metformin, type 2 diabetes
]


@transaction.atomic
def create_demo(user: User) -> Job:
    # In upload order, so that a newcomer starts on the article that shows the most.
    collection = create_collection(
        user, "Drug toxicity demo", is_demo=True, guidelines=GUIDELINES, queue_order=QueueOrder.UPLOAD
    )
    numbers = count(1)  # They only tell the invented papers apart, and are never shown.
    rows = [EvidenceRow(*row[:3], tuple(islice(numbers, row[3]))) for row in PAPERS]
    load_private(collection, "Invented demo knowledge", rows)
    return import_documents(collection, user, list(read_documents(ARTICLES)), "Ten invented abstracts")
