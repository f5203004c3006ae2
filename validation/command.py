"""What the commands share: help, exit codes, and files that are checked or written whole."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def program() -> str:
    return f"validation.{Path(sys.argv[0]).stem}"


def new_parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        f"python -m {program()}", description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def run(main: Callable[[], None]) -> None:
    """Bad input, or a package that is missing, ends with a message and exit code 2."""
    try:
        main()
    except (ModuleNotFoundError, OSError, ValueError) as error:
        print(f"{program()}: {error}", file=sys.stderr)
        sys.exit(2)


def require_columns(path: Path, present: Iterable[str], needed: Iterable[str]) -> None:
    if missing := sorted(set(needed) - set(present)):
        raise ValueError(f"{path} lacks the columns {', '.join(missing)}")


def require_distinct(output: Path, *others: Path | None) -> None:
    if any(other and other.resolve() == output.resolve() for other in others):
        raise ValueError(f"{output} is named twice, and would be overwritten")


def open_parquet(path: Path, needed: Iterable[str] = ()) -> pq.ParquetFile:
    try:
        file = pq.ParquetFile(path)
    except pa.ArrowInvalid as error:
        raise ValueError(f"{path} is not readable as Parquet: {error}") from error
    require_columns(path, file.schema_arrow.names, needed)
    return file


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A place to write to, which becomes `path` only if all goes well."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(prefix=".part-", dir=path.parent) as folder:
        pending = Path(folder, path.name)
        yield pending
        pending.replace(path)
