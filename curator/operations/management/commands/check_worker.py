import socket
from typing import Any

from django.core.management import BaseCommand, CommandError

from curator.jobs.progress import live_workers


class Command(BaseCommand):
    help = "Fail unless a worker on this host has sent a heartbeat lately. For health checks."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if not any(worker.name.startswith(f"{socket.gethostname()}:") for worker in live_workers()):
            raise CommandError("No worker on this host is alive.")
