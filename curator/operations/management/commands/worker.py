from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from curator.celery import app


class Command(BaseCommand):
    help = "Run one Celery worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", default="default,model", help="default, model (for a GPU worker), or both as is usual"
        )

    def handle(self, queues: str, **options: Any) -> None:
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", f"--queues={queues}", "--pool=threads", *alone])
