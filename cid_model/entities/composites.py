"""Split a mention that names several concepts, such as "renal and hepatic failure"."""

import re
from collections.abc import Iterator

CONJUNCTION = re.compile(
    r",? (?:and/or|and|or|as well as|plus) |, |(?<=[^\W\d]{3})/(?=[^\W\d]{3})", re.IGNORECASE
)
MOST_ITEMS = 8
MOST_SHARED = 3  # Places to try for the start or end of the shared words.
PREPOSITION = re.compile(r".* (?:of|in|to)(?: the)? ", re.IGNORECASE)


def readings(name: str) -> Iterator[tuple[str, ...]]:
    """The ways in which the items of a list might share words, likeliest first."""
    items = [item.strip(" -") for item in CONJUNCTION.split(name)]
    if not 2 <= len(items) <= MOST_ITEMS or not all(items):
        return
    first, last = items[0].split(), items[-1].split()
    if lead := PREPOSITION.match(items[0]):  # Cancer of the ureter or bladder.
        yield (items[0], *(lead[0] + item for item in items[1:]))
    for shared in range(1, len(last))[:MOST_SHARED]:  # Renal and hepatic failure.
        yield (*(" ".join([item, *last[shared:]]) for item in items[:-1]), items[-1])
    for shared in reversed(range(1, len(first))[-MOST_SHARED:]):  # Endometrial hyperplasia or cancer.
        yield (items[0], *(" ".join([*first[:shared], item]) for item in items[1:]))
    yield tuple(items)
