"""Short ways to say what a team did, for tests that score with `tests.word_model`."""

import io

from cid_model.knowledge.ctd import read_ctd
from curator.exports.snapshots import stream_export
from curator.extraction.models import Candidate
from curator.review.decisions import decide
from curator.review.queue import finish
from tests.word_model import CISPLATIN, KIDNEY


def pair(article, chemical=CISPLATIN, disease=KIDNEY):
    """The candidate as it is now."""
    return Candidate.objects.get(article=article, chemical_id=chemical, disease_id=disease)


def read(user, article, verdict=None, **options):
    """Judge the article's main pair, and finish."""
    if verdict:
        decide(user, pair(article), verdict, **options)
    finish(user, article)


def double_review(collection, percent=100):
    collection.double_review_percent = percent
    collection.save()


def exported(collection, layout="ctd-tsv", **options):
    return b"".join(stream_export(collection, layout, **options).streaming_content)


def ctd_rows(content):
    """What our own loader makes of an export. A line that it refuses fails the test."""
    return [(r.chemical, r.disease, r.type, r.pmids) for r in read_ctd(io.BytesIO(content))]
