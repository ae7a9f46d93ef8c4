"""The one parallel map, over local processes or a Dask cluster that the user runs."""

import atexit
import gc
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import as_completed
from functools import lru_cache
from typing import Any, TypeVar

import cloudpickle
from loky import BrokenProcessPool, ProcessPoolExecutor

from ctxinfo_lib.errors import UserError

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
_IDLE = 60  # seconds; a worker then ends and frees its memory, and a later map starts another
_PATIENCE = 20  # seconds, for a Dask scheduler, and again whenever it has no worker


def _die_with(parent: int) -> None:
    """A worker that outlived a killed run would keep a core busy and hold cache locks."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start_worker(parent: int) -> None:
    _die_with(parent)
    # Searching all that torch imports for garbage would hold up the run, both now and at its end.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Callable[[Any], Any]:
    """Once for each worker, so that what the function has read stays open for its next item."""
    return cloudpickle.loads(packed)


def _call(packed: bytes, item: Any) -> Any:
    return _unpacked(packed)(item)


def _await_worker(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise UserError(
            f"scheduler: the cluster at {scheduler} has no workers. Finished rows are saved."
        ) from None


def _check_workers(client: Any, scheduler: str) -> None:
    _await_worker(client, scheduler)
    if max(client.nthreads().values(), default=1) > 1:
        raise UserError("scheduler: start each worker with --nthreads 1, or results would not repeat.")


def _cluster_map(
    function: Callable[[Item], Result], items: Sequence[Item], scheduler: str
) -> Iterator[tuple[Item, Result]]:
    """Dask gives the tasks of a worker that dies to another."""
    try:
        import distributed
    except ImportError:
        raise UserError("scheduler needs the dask extra: pip install '.[dask]'") from None
    try:
        client = distributed.Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"scheduler: no Dask scheduler answers at {scheduler} ({error})") from None
    with client:
        _check_workers(client, scheduler)
        # By position, since Dask would look inside an item for tasks of its own.
        futures = client.map(lambda position: function(items[position]), range(len(items)), pure=False)
        item_of = {future.key: item for future, item in zip(futures, items, strict=True)}
        try:
            finished = distributed.as_completed(futures, loop=client.loop)
            while not finished.is_empty():
                _await_worker(client, scheduler)  # if they all die, Dask itself waits without end
                if finished.has_ready():
                    future = next(finished)
                    yield item_of[future.key], future.result()
                else:
                    time.sleep(0.1)
        except distributed.KilledWorker as error:
            raise UserError(
                "One task killed several workers, most often for lack of memory. Finished rows are saved."
            ) from error


class Workers:
    """Local processes, or a cluster. The processes serve one map after another, since imports are slow."""

    def __init__(self, count: int, scheduler: str | None = None) -> None:
        self._count, self._scheduler = count, scheduler
        self._pool: ProcessPoolExecutor | None = None

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Generator[tuple[Item, Result], None, None]:
        """Each item with its result, in the order that they finish."""
        if not items:
            return
        if self._scheduler:
            yield from _cluster_map(function, items, self._scheduler)
            return
        packed, finished = cloudpickle.dumps(function), False
        self._pool = self._pool or ProcessPoolExecutor(
            self._count,
            timeout=_IDLE,
            env=_WORKER_ENVIRONMENT,
            initializer=_start_worker,
            initargs=(os.getpid(),),
        )
        try:
            futures = {self._pool.submit(_call, packed, item): item for item in items}
            for future in as_completed(futures):
                yield futures[future], future.result()
            finished = True
        except BrokenProcessPool as error:
            raise UserError(
                "A worker process died, most often for lack of memory. Finished rows are saved: "
                "run again, perhaps with fewer `workers`."
            ) from error
        finally:
            if not finished:
                self.stop(kill=True)

    def stop(self, kill: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=kill)
        self._pool = None


def in_new_process(function: Callable[[Item], Result], item: Item) -> Result:
    """For a measurement, which nothing that ran earlier may affect."""
    worker = Workers(1)
    try:
        ((_, result),) = worker.map(function, [item])
    finally:
        worker.stop()
    return result
