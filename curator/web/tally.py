"""How far a collection has come, cheap enough to show on every page."""

from django.core.cache import cache

from curator.accounts.models import Collection
from curator.review.queue import Progress, progress

# Counting reads the whole collection's index, and in a large one a count that lags goes unnoticed.
LARGE = 5_000
LAG_SECONDS = 30


def tally(collection: Collection) -> Progress:
    key = f"tally-{collection.pk}"
    counted: Progress | None = cache.get(key)
    if counted is None:
        counted = progress(collection)
        if counted.total >= LARGE:
            cache.set(key, counted, LAG_SECONDS)
    return counted
