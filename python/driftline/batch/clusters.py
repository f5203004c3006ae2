"""The places where a batch can run."""

import logging
import shlex
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from driftline._native import InputError

# Dask is optional, and slow to import for a run that finds nothing to do.
if TYPE_CHECKING:
    from distributed import Client, SpecCluster

_LOOPBACK = "127.0.0.1"
# Dask serves HTTP even without a dashboard.
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
_SECONDS_BETWEEN_RESUBMISSIONS = 5


@dataclass(frozen=True)
class Local:
    """This machine, reachable from nowhere else."""

    workers: int | None = None
    """How many files are worked on at once. The default fills the cores."""

    @contextmanager
    def connect(self, files: int, threads: int) -> Iterator["Client"]:
        from dask.system import CPU_COUNT
        from distributed import Client, LocalCluster

        # The work is in child processes, so threads are enough to wait for them, and far quicker to start.
        with (
            LocalCluster(
                processes=False,
                n_workers=1,
                threads_per_worker=min(files, self.workers or max(1, CPU_COUNT // threads)),
                memory_limit=0,
                protocol="tcp://",
                host=_LOOPBACK,
                dashboard_address=None,
                worker_dashboard_address=None,
                scheduler_kwargs=_NO_DASHBOARD,
                silence_logs=logging.ERROR,
            ) as cluster,
            Client(cluster, set_as_default=False) as client,
        ):
            yield client


@dataclass(frozen=True)
class Farm:
    """Jobs on a batch system, each working on a file at a time. Site settings come from Dask's jobqueue.yaml."""

    system: Literal["htcondor", "slurm"]
    workers: int = 10
    """How many jobs to keep submitted."""
    memory: str | None = None
    """For each job. The default is that of jobqueue.yaml, or else 4 GiB."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """More keywords for dask-jobqueue's cluster class, such as `queue` or `walltime`."""

    def _keywords(self, threads: int) -> dict[str, Any]:
        import dask.config
        from dask.utils import parse_bytes

        def site(name: str) -> Any:  # noqa: ANN401
            return self.options.get(name) or dask.config.get(f"jobqueue.{self.system}.{name}", None)

        memory = self.memory or site("memory") or "4 GiB"
        try:
            memory_bytes = parse_bytes(memory)
        except ValueError as error:
            raise InputError(f"the memory must be a size such as 4GB, not '{memory}'") from error
        return {
            **self.options,
            **({"disk": site("disk") or "1 GiB"} if self.system == "htcondor" else {}),
            "cores": threads,
            "processes": 1,
            "memory": memory_bytes,
            "python": site("python") or shlex.quote(sys.executable),
            # The job's cores are for the threads of one file.
            "worker_extra_args": [*(site("worker_extra_args") or []), "--nthreads", "1", "--no-dashboard"],
            "scheduler_options": {**_NO_DASHBOARD, **(site("scheduler_options") or {})},
        }

    @contextmanager
    def connect(self, files: int, threads: int) -> Iterator["Client"]:
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            from dask_jobqueue import HTCondorCluster, SLURMCluster
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("a farm needs dask-jobqueue: pip install 'driftline[batch]'") from error
        from distributed import Client

        # Importing dask-jobqueue makes Ctrl-C exit with the code for success.
        if signal.getsignal(signal.SIGINT) is not on_interrupt:
            signal.signal(signal.SIGINT, on_interrupt)
        kinds = {"htcondor": HTCondorCluster, "slurm": SLURMCluster}
        if self.system not in kinds:
            raise InputError(f"there is no batch system '{self.system}'; choose htcondor or slurm")
        jobs = min(files, self.workers)
        with kinds[self.system](**self._keywords(threads)) as cluster:
            try:
                cluster.sync(_submit, cluster, jobs)
            except (OSError, RuntimeError, ValueError) as error:
                raise OSError(f"cannot submit a job to {self.system}: {str(error).strip()}") from error
            with _replacing_lost_jobs(cluster, jobs), Client(cluster, set_as_default=False) as client:
                yield client


async def _submit(cluster: "SpecCluster", jobs: int) -> None:
    """As `cluster.scale`, which only logs a refusal and so would leave the run waiting for ever."""
    from distributed import Status

    for _ in range(jobs):
        cluster.worker_spec.update(cluster.new_worker_spec())
    try:
        await cluster
    except BaseException:
        # A cluster will not close while a job of its counts as starting.
        for job in cluster.workers.values():
            job.status = Status.failed
        raise


@contextmanager
def _replacing_lost_jobs(cluster: "SpecCluster", jobs: int) -> Iterator[None]:
    """Batch systems evict jobs, and end them at their time limit."""
    finished = threading.Event()

    def top_up() -> None:
        while not finished.wait(_SECONDS_BETWEEN_RESUBMISSIONS):
            cluster.scale(jobs)

    keeper = threading.Thread(target=top_up, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        finished.set()
        keeper.join()


Cluster: TypeAlias = "Local | Farm | Client | str"


@contextmanager
def connect(cluster: Cluster, files: int, threads: int) -> Iterator["Client"]:
    """Closes what it opened, and leaves a scheduler or client of the caller's running."""
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("a batch needs Dask: pip install 'driftline[batch]'") from error

    if isinstance(cluster, Local | Farm):
        with cluster.connect(files, threads) as client:
            yield client
    elif isinstance(cluster, str):
        try:
            client = Client(cluster, set_as_default=False)
        except ValueError as error:
            raise InputError(f"'{cluster}' is not a scheduler's address, such as tcp://host:8786") from error
        with client:
            yield client
    else:
        yield cluster
