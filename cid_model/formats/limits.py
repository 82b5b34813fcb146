"""How much a file and an article may hold."""

from cid_model.documents import CHEMICAL, DISEASE, Document

MB = 1024 * 1024

MAX_FILE_BYTES = 1024 * MB
MAX_UNPACKED_BYTES = 4096 * MB
MAX_PACKING_RATIO = 500  # Real files reach about 10. It applies past MAX_RECORD_BYTES.
MAX_RECORD_BYTES = 16 * MB  # One record or line as the file has it, which may be a full text.
MAX_PROBLEMS_IN_A_ROW = 10_000
MAX_PMIDS = 100_000

MAX_ARTICLE_CHARACTERS = 100_000
MAX_MENTIONS = 5_000
MAX_ANNOTATIONS = 50_000  # Mentions and relations as given, those of a full text included.
MAX_PAIRS = 40_000

MAX_ID_CHARACTERS = 64
MAX_MENTION_CHARACTERS = 1_000
MAX_JOURNAL_CHARACTERS = 500
MAX_DOI_CHARACTERS = 255


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"More than the limit of {limit:,} {what}.")


def excess_pairs(document: Document) -> str | None:
    """Why an article's candidates are too many to score, if they are."""
    found: dict[str, set[str]] = {CHEMICAL: set(), DISEASE: set()}
    for mention in document.mentions:
        if mention.type in found:
            found[mention.type].update(mention.ids)
    chemicals, diseases = len(found[CHEMICAL]), len(found[DISEASE])
    if chemicals * diseases > MAX_PAIRS:
        return (
            f"The article has {chemicals:,} chemicals and {diseases:,} diseases, "
            f"which is more than the limit of {MAX_PAIRS:,} pairs."
        )
    return None
