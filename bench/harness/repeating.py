"""A chore that goes on beside a measurement."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event


@contextmanager
def repeating(chore: Callable[[], None], every_seconds: float) -> Iterator[None]:
    """Its error is raised when the block ends."""
    ended = Event()

    def repeat() -> None:
        while not ended.wait(every_seconds):
            chore()

    with ThreadPoolExecutor() as pool:
        repeater = pool.submit(repeat)
        try:
            yield
        finally:
            ended.set()
        repeater.result()
