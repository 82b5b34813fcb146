"""Accepted relations in the layout of CTD's chemical-disease file."""

from collections.abc import Iterable, Iterator

from cid_model.knowledge.ctd import CtdRow, format_ctd
from curator.exports.selection import Accepted, Selection

INVENTED = (
    "INVENTED DATA from the demo collection: these abstracts are not real papers. Do not submit or cite."
)


def write_ctd(selection: Selection, batches: Iterable[list[Accepted]], delimiter: str) -> Iterator[str]:
    rows = (
        CtdRow(
            r.chemical_name, r.chemical, r.cas, r.disease_name, r.disease, r.type, (r.pmid,) if r.pmid else ()
        )
        for batch in batches
        for r in batch
    )
    return format_ctd(rows, _comments(selection), delimiter)


def _comments(selection: Selection) -> list[str]:
    comments = [INVENTED] if selection.collection.is_demo else []
    # A spreadsheet splits a comment into cells as well, so no cell may begin inside the user's text.
    name = selection.collection.name.translate(str.maketrans(',;\t"', "   '"))
    comments += [
        "Chemical-disease relations accepted in CID Curator. This is CTD's layout but not CTD's data.",
        f"Collection: {name}",
        f"Created: {selection.made_at:%Y-%m-%d %H:%M} UTC",
    ]
    if selection.new_to_ctd:
        comments.append("Only relations that are new to CTD.")
    if selection.since:
        comments.append(
            f"Only what is new since the export of {selection.since.created_at:%Y-%m-%d %H:%M} UTC."
        )
    return comments
