"""A backup is a zip file: manifest.json, tables/MODEL.jsonl with an array a row, and files/…"""

from importlib.metadata import version
from typing import Any

from django.apps import apps
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"


def saved_models() -> list[type[Model]]:
    """Every table but those of heartbeats, sessions and failed sign-ins."""
    return [
        model
        for app in apps.get_app_configs()
        if app.name.startswith("curator.")
        for model in app.get_models()
        if model._meta.managed and model._meta.label != "jobs.Worker"
    ]


def table_entry(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def saved_fields(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if not field.generated]


def manifest() -> dict[str, Any]:
    ours = {model._meta.app_label for model in saved_models()}
    return {
        "format": FORMAT,
        "version": version("cid-curator"),
        "migrations": {app: name for app, name in MigrationLoader(None).graph.leaf_nodes() if app in ours},
        "columns": {
            model._meta.label_lower: [field.attname for field in saved_fields(model)]
            for model in saved_models()
        },
    }
