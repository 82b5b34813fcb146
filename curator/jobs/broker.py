"""A message names a queue and nothing else, so losing one or delivering it twice does no harm."""

import logging

from celery import Celery

WAKE_TASK = "curator.work"

logger = logging.getLogger(__name__)

app = Celery("curator")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.add_defaults(
    {
        "task_default_queue": "default",
        "task_queues": {"default": {}, "model": {}},
        # Threads, so that a worker has one copy of the model and never forks after starting CUDA.
        "worker_pool": "threads",
        "worker_concurrency": 4,
        "worker_enable_remote_control": False,
    }
)


def wake(queue: str) -> None:
    """Tell a worker that this queue has work. If the broker is down, each finds out by its heartbeat."""
    impatient = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
    options = impatient if app.conf.broker_url.startswith("redis") else {}
    try:
        with app.connection_for_write(transport_options=options) as connection:
            app.send_task(WAKE_TASK, [queue], queue=queue, connection=connection, retry=False)
    except Exception as error:  # Each transport raises its own.
        logger.warning("The broker took no message for the %s queue: %s", queue, error)
