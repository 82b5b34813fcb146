"""Cohen's kappa, over the pairs that two curators both judged while blind."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count

from curator.accounts.models import Collection, User
from curator.review.models import BlindVerdicts

Table = Counter[tuple[str, str]]


class Kappa(NamedTuple):
    value: float | None  # None when chance alone explains it all: no pairs, or a single verdict throughout.
    pairs: int
    agreed: int


def kappa(table: Table) -> Kappa:
    pairs = table.total()
    agreed = sum(count for (first, second), count in table.items() if first == second)
    firsts, seconds = Counter[str](), Counter[str]()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    chance = sum(firsts[verdict] * seconds[verdict] for verdict in firsts)
    value = (agreed * pairs - chance) / (pairs**2 - chance) if chance < pairs**2 else None
    return Kappa(value, pairs, agreed)


def agreement(collection: Collection) -> tuple[Kappa, dict[tuple[User, User], Kappa]]:
    """Overall, with all the curators' tables pooled, and for each two curators."""
    rows = BlindVerdicts.objects.filter(collection=collection)
    counts = rows.values_list("first", "second", "first_verdict", "second_verdict").annotate(count=Count("*"))
    tables: defaultdict[tuple[int, int], Table] = defaultdict(Counter)
    for first, second, first_verdict, second_verdict, count in counts:
        tables[first, second][first_verdict, second_verdict] = count
    users = User.objects.in_bulk({pk for both in tables for pk in both})
    each = {(users[a], users[b]): kappa(table) for (a, b), table in sorted(tables.items())}
    return kappa(sum(tables.values(), Counter())), each
