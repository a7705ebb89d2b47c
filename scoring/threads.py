"""Spread work over the cores. NumPy and pyarrow release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

# Past this, the single thread that reads the file is the bottleneck and more only cost memory.
MOST_THREADS = 8


def threaded_map[Item, Returned](work: Callable[[Item], Returned], items: Iterable[Item]) -> Iterator[Returned]:
    """Like `map`, in order. Unlike `Executor.map`, it holds only a few items at a time."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pending: deque[Future[Returned]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
