"""The MeSH table in use, and names for export."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.db.models import Case, Value, When

from cid_model.knowledge.mesh import Mesh, shipped_mesh
from curator.accounts.models import Collection
from curator.database import batched
from curator.jobs.uploads import local_copy, store_file
from curator.knowledge.models import CuratedRelation, InferredRelation, MeshTable, Term
from curator.knowledge.releases import active_release


def current_mesh() -> Mesh:
    name = MeshTable.objects.order_by("-pk").values_list("file", flat=True).first()
    return _stored_mesh(name) if name else shipped_mesh()


@lru_cache(maxsize=1)
def _stored_mesh(name: str) -> Mesh:
    return Mesh.open(local_copy(name))


def adopt_table(table: Path) -> None:
    """Make this the vocabulary of the site and of every worker."""
    with table.open("rb") as stream:
        name = store_file("mesh", File(stream))
    mesh = _stored_mesh(name)  # Index it now, so that no page waits for that.
    with transaction.atomic():
        MeshTable.objects.create(file=name)
        _follow_replaced_ids(mesh)


def _follow_replaced_ids(mesh: Mesh) -> None:
    """Otherwise a pair that CTD has would count as new, once its candidates had moved to a new ID."""
    for model in (CuratedRelation, InferredRelation):
        for end in ("chemical", "disease"):
            used = model.objects.values_list(end, flat=True).distinct()
            for old in batched((concept for concept in used if mesh.current(concept) != concept), 200):
                successor = Case(
                    *(When(**{end: concept}, then=Value(mesh.current(concept))) for concept in old)
                )
                model.objects.filter(**{f"{end}__in": old}).update(**{end: successor})


def terms(ids: Iterable[str], collection: Collection | None = None) -> dict[str, tuple[str, str]]:
    """Each concept's name and CAS number: CTD's where it has them, else MeSH's. Unknown IDs are absent."""
    mesh, release = current_mesh(), active_release(collection)
    found = {}
    for batch in batched(set(ids), 5000):
        rows = Term.objects.filter(release=release, concept__in=batch).values_list("concept", "name", "cas")
        from_ctd = {concept: (name, cas) for concept, name, cas in rows} if release else {}
        for concept in batch:
            name, cas = from_ctd.get(concept, ("", ""))
            if name := name or mesh.name(concept) or "":
                found[concept] = (name, cas or mesh.cas(concept))
    return found
