"""Run the blocks of a job on a Dask cluster."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import WordkinError
from wordkin.core.jobs import Job, R, S, T
from wordkin.core.threads import in_order

if TYPE_CHECKING:
    from distributed import Client

WAIT_SECONDS = 15


@contextmanager
def connect(address: str) -> Iterator[Client]:
    try:
        import distributed
    except ImportError:
        raise WordkinError("--scheduler needs Dask: install Wordkin's [cluster] extra.") from None
    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WordkinError(f"No Dask scheduler answers at {address}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise WordkinError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield client
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise WordkinError(f"The cluster could not finish the work: {error}") from None


def slots(client: Client) -> int:
    """How many tasks the cluster runs at once."""
    return max(1, sum(client.nthreads().values()))


@dataclass(frozen=True)
class ClusterJob(Job):
    address: str = ""

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        with connect(self.address) as client:
            # Data that is scattered dies with its workers; that of a task can be sent again.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                bound = client.submit(partial(partial, function, shared), pure=False)
            futures = (client.submit(_call, bound, item, pure=False) for item in items)
            yield from in_order(futures, ahead=4 * slots(client))


def _call(function: Callable[[Any], R], item: Any) -> R:
    return function(item)
