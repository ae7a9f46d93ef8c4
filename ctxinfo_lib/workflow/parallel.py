"""The one parallel map."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow.cluster import cluster_map

Item = TypeVar("Item")
Result = TypeVar("Result")

# One thread each: sums then run in one order, so results do not depend on the number of cores.
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # A worker keeps its encoder between tasks, which loky would take for a leak and restart.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}


def _die_with(parent: int) -> None:
    """A worker that outlived a killed run would keep a core busy and hold cache locks."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int, scheduler: str | None = None
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, in the order that they finish: in local processes, or on a cluster."""
    if not items:
        return
    if scheduler:
        yield from cluster_map(function, items, scheduler)
        return
    pool = ProcessPoolExecutor(
        min(workers, len(items)), env=_WORKER_ENVIRONMENT, initializer=_die_with, initargs=(os.getpid(),)
    )
    finished = False
    try:
        futures = {pool.submit(function, item): item for item in items}
        for future in as_completed(futures):
            yield futures[future], future.result()
        finished = True
    except BrokenProcessPool as error:
        raise UserError(
            "A worker process died, most often for lack of memory. Finished rows are saved: "
            "run again, perhaps with fewer `workers`."
        ) from error
    finally:
        pool.shutdown(kill_workers=not finished)
