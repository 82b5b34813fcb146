"""Large inputs for the site benchmark, made from CDR and from CTD's curated file."""

import gzip
from dataclasses import replace
from itertools import count, islice

from cid_model.documents import CHEMICAL
from cid_model.formats import read_documents
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.ctd import COLUMNS, CtdRow, read_ctd

CURATED = "ctd/CTD_curated_chemicals_diseases.csv.gz"
COPIES_OF_A_PAIR = 4
GENES_A_PAIR = 3


def write_articles(corpora, path, total):
    """CDR over and over under new PMIDs. Its chemicals' IDs rotate, so that new pairs keep coming."""
    cdr = [d for part in ("train", "dev", "test") for d in read_documents(corpora / f"cdr/{part}.pubtator")]
    chemicals = sorted({i for d in cdr for m in d.mentions if m.type == CHEMICAL for i in m.ids})
    with path.open("w") as file:
        for number in range(total):
            copy, index = divmod(number, len(cdr))
            if index == 0:
                shift = copy // COPIES_OF_A_PAIR
                swap = dict(zip(chemicals, chemicals[shift:] + chemicals[:shift], strict=True))
            document = cdr[index]
            # Unlinked mentions are left out, so that the worker has no call for the linker.
            mentions = [
                replace(m, ids=tuple(swap.get(i, i) for i in m.ids)) for m in document.mentions if m.ids
            ]
            relations = [replace(r, chemical=swap.get(r.chemical, r.chemical)) for r in document.relations]
            copied = replace(document, id=str(100_000_000 + number), mentions=mentions, relations=relations)
            file.write(format_document(copied))
    return path


def write_full_ctd(corpora, path, total):
    """The curated rows, then invented inferred ones over the same chemicals and diseases."""
    with (corpora / CURATED).open("rb") as stream:
        curated = [row for row in read_ctd(stream) if isinstance(row, CtdRow)]
    chemicals, diseases = sorted({row[:3] for row in curated}), sorted({row[3:5] for row in curated})
    inferred = (
        (
            *chemical,
            *diseases[(step * 31 + start) % len(diseases)],
            "",
            f"GENE{gene}",
            "4.08",
            "",
            "1234567|7654321",
        )
        for start, chemical in zip(count(), chemicals)
        for step in range(total // GENES_A_PAIR // len(chemicals) + 1)
        for gene in range(GENES_A_PAIR)
    )
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.write("# Fields:\n# " + "\t".join(COLUMNS) + "\n")
        for row in curated:
            file.write("\t".join([*row[:6], "", "", "", "|".join(map(str, row.pmids))]) + "\n")
        file.writelines("\t".join(cells) + "\n" for cells in islice(inferred, total - len(curated)))
    return path


def review(collection_id, articles):
    """In the site's shell: finish the first articles in bulk, accepting two in three predicted pairs."""
    from django.db import transaction
    from django.utils import timezone

    from curator.accounts.models import Collection
    from curator.database import batched, insert_rows, update_rows
    from curator.extraction.models import Candidate
    from curator.knowledge.models import TeamRelation
    from curator.review.models import Decision, Reading

    collection = Collection.objects.get(pk=collection_id)
    lead = collection.memberships.get(role="lead").user_id
    mine = {"collection_id": collection_id, "curator_id": lead}
    untouched = collection.articles.filter(state="new", readings=None).order_by("pk")
    for ids in batched(untouched.values_list("pk", flat=True)[:articles], 1000):
        predicted = Candidate.objects.filter(article__in=ids, predicted=True)
        rows = list(predicted.values_list("pk", "article", "prediction", "score"))
        accepted = predicted.filter(pk__in=[row[0] for row in rows if row[0] % 3])
        known = set(accepted.values_list("article__pmid", "chemical_mesh", "disease_mesh"))
        with transaction.atomic():
            names = ("candidate_id", "article_id", "prediction_id", "score", "verdict")
            insert_rows(
                Decision, names, [(*row, "accept" if row[0] % 3 else "reject") for row in rows], **mine
            )
            outcomes = [(row[0], "accepted" if row[0] % 3 else "rejected", row[3]) for row in rows]
            update_rows(Candidate, ("outcome", "judged_score"), outcomes)
            names = ("paper", "chemical", "disease")
            insert_rows(
                TeamRelation, names, list(known), collection_id=collection_id, type="marker/mechanism"
            )
            now = timezone.now()
            insert_rows(Reading, ["article_id"], [[pk] for pk in ids], state="done", finished_at=now, **mine)
            collection.articles.filter(pk__in=ids).update(state="done", finished=True)
