"""Where a network runs, in what precision, and in what batches."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # Each holds a batch in memory.


def pick_device(name: str | None) -> str:
    if name and name.startswith("cuda") and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no CUDA device here. Leave the device out to use the CPU.")
    # cuDNN's attention compiles itself anew for each shape of batch, and no two of ours are alike.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # So do the CPU's kernels, and keeping the last 1,024 of those takes 700 MB.
    for cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache_size, "64")
    return name or ("cuda" if torch.cuda.is_available() else "cpu")


def reading_dtype(device: str) -> torch.dtype:
    """Half precision only where the hardware has it; emulated, it is slower than float32."""
    if device.startswith("cuda"):
        return torch.float16
    return torch.bfloat16 if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32


def token_budget(device: str) -> int:
    """A CPU is fastest when a batch stays in its cache, a GPU when it is kept full."""
    return 1024 if device == "cpu" else 65536


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, each within `budget` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[index] * (len(batch) + 1) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@cache
def _cpu_threads() -> ThreadPoolExecutor:
    """Each core takes whole batches. Sharing one batch, they wait for each other after every small step,
    which is many times slower as soon as anything else wants a core."""
    cores = torch.get_num_threads()
    workers = min(cores, MOST_THREADS)

    def start() -> None:
        torch.get_num_threads()  # A thread's first call applies torch's default, which would undo ours.
        torch.set_num_threads(cores // workers)

    return ThreadPoolExecutor(workers, initializer=start)


def in_batches(
    run: Callable[[list[Item]], list[Result]], items: Sequence[Item], lengths: Sequence[int], device: str
) -> list[Result]:
    """`run` over all items, in their order. A batch that exhausts the GPU's memory is halved."""

    def attempt(batch: list[int]) -> list[tuple[int, Result]]:
        try:
            return list(zip(batch, run([items[index] for index in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        # Outside the handler, whose traceback holds on to the failed batch's tensors.
        return attempt(batch[: len(batch) // 2]) + attempt(batch[len(batch) // 2 :])

    batches = list(by_length(lengths, token_budget(device)))[::-1]
    done = _cpu_threads().map(attempt, batches) if device == "cpu" else map(attempt, batches)
    results = dict(chain.from_iterable(done))
    return [results[index] for index in range(len(items))]
