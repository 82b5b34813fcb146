"""How much a file and an article may hold."""

from cid_model.documents import CHEMICAL, DISEASE, Document

MB = 1024 * 1024

MAX_FILE_BYTES = 1024 * MB
MAX_UNPACKED_BYTES = 4096 * MB
MAX_RECORD_BYTES = 32 * MB  # One record as the file has it, which may be a full text.
MAX_ARTICLE_CHARACTERS = 100_000
MAX_MENTIONS = 5_000
MAX_RELATIONS = 40_000
MAX_PAIRS = 40_000
MAX_ID_CHARACTERS = 64
MAX_MENTION_CHARACTERS = 1_000


def excess(characters: int, mentions: int, relations: int) -> str | None:
    """Why an article of this size is refused, if it is."""
    for count, limit, what in (
        (characters, MAX_ARTICLE_CHARACTERS, "characters"),
        (mentions, MAX_MENTIONS, "mentions"),
        (relations, MAX_RELATIONS, "relations"),
    ):
        if count > limit:
            return f"The article has more than {limit:,} {what}, which is the limit."
    return None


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
