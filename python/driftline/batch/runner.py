"""Hands the unfinished files to Dask, and gathers what became of them."""

import os
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from driftline._native import InputError
from driftline.batch.clusters import Cluster, Farm, Local, connect
from driftline.batch.command import Command, Engine, OptionValue
from driftline.batch.fingerprint import files_read, fingerprint
from driftline.batch.layout import lay_out, require_nothing_overwritten
from driftline.batch.report import Outcome, Report
from driftline.batch.summary import Summary
from driftline.batch.task import Task

PathLike: TypeAlias = str | os.PathLike[str]

_TRACK_FORMATS = ("parquet", "csv", "csv.gz", "root")
FORMATS = {
    "tpc": ("parquet", "csv", "csv.gz", "npy", "npy.gz", "root"),
    "lst": _TRACK_FORMATS,
    "silicon": _TRACK_FORMATS,
}


def run(
    engine: Engine,
    inputs: Iterable[PathLike],
    folder: PathLike,
    *,
    format: str = "parquet",
    dump: PathLike | None = None,
    threads: int = 1,
    cluster: Cluster = Local(),  # noqa: B008
    progress: Callable[[Outcome], None] | None = None,
    **options: OptionValue,
) -> Report:
    """Writes one output per input into `folder`, and summary.json. What an earlier run finished is skipped.

    A bad file is reported in the result, and the rest go on. Bad options raise `driftline.InputError` at once.

    Args:
        engine: "tpc" to find clusters, or "lst" or "silicon" to find tracks.
        inputs: Files of any kind that the engine's command reads. The workers must see them at the same paths.
        folder: Is made if need be.
        format: The outputs' extension.
        dump: A folder, which gets a folder of stages for each input.
        threads: For each file.
        cluster: `Local`, `Farm`, a scheduler's address or a `distributed.Client`.
        progress: Is called with each file's outcome, as soon as that is known.
        options: As for `driftline.tpc.cluster` or the tracker's `track`, with tables given as files.
    """
    if isinstance(inputs, str | os.PathLike):
        raise TypeError("the inputs are a list of files, not one path")
    return run_command(
        Command.of(engine).with_keywords(options),
        [Path(source) for source in inputs],
        Path(folder),
        extension=format,
        dump=None if dump is None else Path(dump),
        threads=threads,
        cluster=cluster,
        progress=progress or (lambda _: None),
    )


def run_command(
    command: Command,
    inputs: list[Path],
    folder: Path,
    *,
    extension: str,
    dump: Path | None,
    threads: int,
    cluster: Cluster,
    progress: Callable[[Outcome], None],
) -> Report:
    start = time.perf_counter()
    if extension not in FORMATS[command.engine]:
        raise InputError(f"the format must be one of {', '.join(FORMATS[command.engine])}, not '{extension}'")
    if threads < 1:
        raise InputError(f"a file needs at least one thread, not {threads}")
    if isinstance(cluster, Local | Farm) and cluster.workers is not None and cluster.workers < 1:
        raise InputError(f"a batch needs at least one worker, not {cluster.workers}")
    for path in (folder, dump):
        if path and path.exists() and not path.is_dir():
            raise InputError(f"{path}: a batch writes into a folder, and this is a file")
    if dump and command.engine == "silicon":
        raise InputError("tracking from hits alone has no stages to dump")
    layout = lay_out(command.files_among(inputs), folder, extension, dump, Summary.of(folder).places(), command.engine)
    command.check(extension)
    require_nothing_overwritten(layout, folder, files_read(command))
    folder.mkdir(parents=True, exist_ok=True)

    version = command.version()
    settings = fingerprint(command, version)
    outcomes: dict[Path, Outcome] = {}
    with closing(_outcomes([Task(places, command, settings, threads) for places in layout], cluster)) as arriving:
        for outcome in arriving:
            outcomes[outcome.input] = _with_note_on_stale_output(outcome)
            progress(outcomes[outcome.input])
    files = tuple(outcomes[places.input] for places in layout)
    report = Report(version, tuple(command.option_words()), round(time.perf_counter() - start, 3), files)
    Summary.of(folder).update(report)
    return report


def _outcomes(tasks: list[Task], cluster: Cluster) -> Generator[Outcome, None, None]:
    waiting = []
    for task in tasks:
        if earlier := task.earlier_outcome():
            yield earlier
        else:
            waiting.append(task)
    if not waiting:
        return
    with connect(cluster, len(waiting), waiting[0].threads) as client:
        from distributed import as_completed

        running = dict(zip(client.map(Task.run, waiting, pure=False), waiting, strict=True))
        try:
            for future in as_completed(running, loop=client.loop):
                places = running.pop(future).places
                try:
                    outcome = future.result()
                except Exception as error:  # Whatever a worker raised, or Dask on losing it, concerns this file.
                    outcome = Outcome(places.input, places.output, "failed", f"{type(error).__name__}: {error}")
                # The scheduler would compute a result that is still held again if its worker died.
                future.release()
                yield outcome
        finally:
            for future in running:
                future.release()


def _with_note_on_stale_output(outcome: Outcome) -> Outcome:
    if outcome.ok or not outcome.output.is_file():
        return outcome
    return replace(outcome, warnings=(*outcome.warnings, f"{outcome.output} is left from an earlier run"))
