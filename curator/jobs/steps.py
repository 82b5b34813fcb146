"""How the other apps declare work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec

from curator.jobs.models import Chunk, Queue

if TYPE_CHECKING:
    from curator.jobs.run import Run

P = ParamSpec("P")


class JobError(Exception):
    """Trying again at once would not help. The message tells the user the cause and the cure."""


@dataclass(frozen=True)
class Step(Generic[P]):
    function: Callable[Concatenate["Run", P], None]
    queue: Queue

    def chunk(self, *arguments: P.args, **keywords: P.kwargs) -> Chunk:
        """An unsaved chunk that calls the function with these arguments, which must be JSON."""
        path = f"{self.function.__module__}.{self.function.__name__}"
        return Chunk(step=path, queue=self.queue, arguments=[arguments, keywords])

    def perform(self, run: "Run", stored: Any) -> None:
        arguments, keywords = stored
        self.function(run, *arguments, **keywords)


def step(queue: Queue = Queue.DEFAULT) -> Callable[[Callable[Concatenate["Run", P], None]], Step[P]]:
    """A step may be stopped anywhere and run again, so it writes only inside `run.commit()`."""
    return lambda function: Step(function, queue)
