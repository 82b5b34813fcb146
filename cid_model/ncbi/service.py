"""Requests to one service, within its rate and with retries for the faults that pass."""

import threading
import time
from dataclasses import dataclass
from http import HTTPStatus

import requests

from cid_model.formats import Refused

_ATTEMPTS = 3
_TIMEOUT_SECONDS = (10, 30)  # To connect, and between bytes.
_MAX_WAIT_SECONDS = 20
_MARGIN = 1.05  # Requests that leave evenly may arrive bunched.

# By base URL and for the whole process, since every search and job makes a client of its own.
_next_turn: dict[str, float] = {}
_turn_lock = threading.Lock()


class NcbiError(Refused):
    """A service failed or turned a request down. The message is for the user, and never holds the API key."""


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    per_second: int
    retry_seconds: float

    def request(
        self, path: str, query: dict[str, str] | None = None, form: dict[str, str] | None = None
    ) -> requests.Response:
        """GET, or POST when there is a form. The reply has status 200 or 400, which the caller interprets."""
        for attempt in range(_ATTEMPTS):
            self._wait_for_turn()
            wait = self.retry_seconds * 2**attempt
            try:
                reply = requests.request(
                    "POST" if form else "GET",
                    self.url.rstrip("/") + path,
                    params=query,
                    data=form,
                    timeout=_TIMEOUT_SECONDS,
                )
            except requests.Timeout:
                cause = "didn't answer in time"
            except requests.RequestException:
                cause = "can't be reached"
            else:
                status = reply.status_code
                is_page = reply.content[:100].lstrip().lower().startswith((b"<!doctype html", b"<html"))
                if status in (HTTPStatus.OK, HTTPStatus.BAD_REQUEST) and not is_page:
                    return reply
                cause = "sent a web page instead of data" if status == HTTPStatus.OK else f"answered {status}"
                if status not in (200, 408, 429) and status < 500:
                    break
                asked = reply.headers.get("Retry-After", "")
                wait = max(wait, min(int(asked[:6]), _MAX_WAIT_SECONDS) if asked.isdecimal() else 0)
            if attempt + 1 < _ATTEMPTS:
                time.sleep(wait)
        raise NcbiError(f"{self.name} {cause}. Try again later.")

    def _wait_for_turn(self) -> None:
        with _turn_lock:
            now = time.monotonic()
            turn = max(now, _next_turn.get(self.url, now))
            _next_turn[self.url] = turn + _MARGIN / self.per_second
        time.sleep(turn - now)
