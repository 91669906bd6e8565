"""Decodes frames on all cores while the bag is read on, and hands them back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

# With more, the one thread that reads could not keep up.
_MOST_THREADS = 8


def map_in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], is_heavy: Callable[[Item], bool]
) -> Iterator[Result]:
    """Like `map`, running only a little ahead. Light items cost less than a thread's wake-up."""
    threads = min(len(os.sched_getaffinity(0)), _MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            if threads > 1 and is_heavy(item):
                pending.append(pool.submit(work, item))
                if len(pending) > 4 * threads:
                    yield pending.popleft().result()
            else:
                yield from _drain(pending)
                yield work(item)
        yield from _drain(pending)


def _drain[Result](pending: deque[Future[Result]]) -> Iterator[Result]:
    while pending:
        yield pending.popleft().result()
