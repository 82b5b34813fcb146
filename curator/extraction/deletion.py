"""Delete a collection of any size, in short transactions and flat memory."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import DO_NOTHING, SET_NULL, FileField, ForeignObjectRel, QuerySet

from curator.accounts.models import Collection, User
from curator.corpus.models import Article
from curator.database import batched, let_others_write
from curator.jobs.control import cancel_open
from curator.jobs.models import Job
from curator.jobs.run import Run
from curator.jobs.steps import step
from curator.jobs.submit import submit
from curator.jobs.uploads import remove_file

BATCH_ARTICLES = 200


@transaction.atomic
def delete_collection(collection: Collection, user: User) -> Job:
    """Nobody can reach it once this returns. A worker then deletes its rows and files."""
    Collection.objects.filter(pk=collection.pk).update(is_archived=True)
    cancel_open(collection.jobs.all())
    collection.memberships.all().delete()
    collection.invitations.all().delete()
    first = delete.chunk(collection.pk)
    return submit(
        Job.Kind.DELETE, f"Collection {collection.pk}", None, user, first, total=collection.articles.count()
    )


@step()
def delete(run: Run, collection_id: int) -> None:
    articles = Article.objects.filter(collection=collection_id).order_by("pk")
    for ids in batched(articles.values_list("pk", flat=True), BATCH_ARTICLES):
        run.count(done=len(ids))
        with run.commit():
            _delete_with_dependents(Article.objects.filter(pk__in=ids))
        let_others_write()
    with run.commit(last=True):
        _delete_with_dependents(Collection.objects.filter(pk=collection_id))


def _delete_with_dependents(rows: QuerySet[Any]) -> None:
    """Django's own cascade would load every row, and stop at the keys that protect decisions."""
    meta = rows.model._meta
    for link in meta.get_fields(include_hidden=True):
        if not isinstance(link, ForeignObjectRel) or link.many_to_many or link.related_model is rows.model:
            continue
        dependents = link.field.model._base_manager.filter(**{f"{link.field.name}__in": rows.values("pk")})
        if link.on_delete is SET_NULL:
            dependents.update(**{link.field.name: None})
        elif link.on_delete is not DO_NOTHING:
            _delete_with_dependents(dependents)
    for field in meta.concrete_fields:
        if isinstance(field, FileField):
            for name in filter(None, rows.values_list(field.name, flat=True)):
                transaction.on_commit(partial(remove_file, name))
    rows._raw_delete(rows.db)
