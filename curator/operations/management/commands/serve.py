import gc
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections
from django.urls import reverse

from cid_model.knowledge.mesh import shipped_mesh
from curator.accounts.first_account import first_account_key
from curator.operations.supervisor import Service, supervise

UNUSED_STATIC = ["*.map", "redoc", "rest_framework"]


class Command(BaseCommand):
    help = "Prepare the database, then run the site and a worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: loopback)"
        )
        parser.add_argument("--processes", type=int, default=2, help="web processes (default: 2)")
        parser.add_argument("--no-worker", action="store_true", help="run the site alone")

    def handle(self, host: str, processes: int, no_worker: bool, **options: Any) -> None:
        listener = take_port(host, settings.PORT)
        self.prepare()
        listener.listen()
        services = [web_service(listener, processes)]
        if not no_worker:
            services.append(Service("worker", [sys.executable, "-m", "curator", "worker"]))
        self.announce()
        connections.close_all()
        gc.freeze()  # Or the exit spends its time collecting Django.
        supervise(services)

    def prepare(self) -> None:
        self.say(f"Preparing {settings.DATA_DIR}. The first start also indexes MeSH.")
        call_command("migrate", verbosity=0, interactive=False)
        call_command("clearsessions")
        call_command("collectstatic", verbosity=0, interactive=False, clear=True, ignore=UNUSED_STATIC)
        shipped_mesh()

    def announce(self) -> None:
        self.say(f"CID Curator is at {settings.SITE_URL}/ (Ctrl-C stops it).")
        if key := first_account_key():
            link = settings.SITE_URL + reverse("first_account", args=[key])
            self.say(f"\nCreate the first account with this one-time link:\n\n    {link}\n")

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def take_port(host: str, port: int) -> socket.socket:
    """Take the port here, so that a taken one is an error at once and a restart drops no connection."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        raise CommandError(
            f"Can't listen on {host}:{port}: {error.strerror}. Set PORT to a free port."
        ) from error
    return listener


def web_service(listener: socket.socket, processes: int) -> Service:
    command = [
        *[sys.executable, "-m", "gunicorn", "curator.wsgi", f"--bind=fd://{listener.fileno()}"],
        *[f"--workers={processes}", "--threads=8", "--preload", "--graceful-timeout=6", "--timeout=120"],
        *["--limit-request-line=8190", "--log-level=warning", "--no-control-socket"],
    ]
    return Service("web server", command, [listener.fileno()])
