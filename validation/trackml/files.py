"""TrackML's tables on disk."""

from pathlib import Path

import pandas as pd

from validation.command import require_columns, written_whole


def find(stem: str) -> Path | None:
    paths = (Path(stem + suffix) for suffix in ("", ".csv", ".csv.gz", ".parquet"))
    return next((path for path in paths if path.is_file()), None)


def read(stem: str, columns: list[str], *, others: bool = False) -> pd.DataFrame:
    """These columns, and on request the others too."""
    if (path := find(stem)) is None:
        raise ValueError(f"cannot find {stem}, with or without .csv, .csv.gz or .parquet")
    try:
        table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
    except (EOFError, OSError, ValueError) as error:
        raise ValueError(f"cannot read {path}: {error}") from error
    require_columns(path, table.columns, columns)
    return table if others else table[columns]


def write(table: pd.DataFrame, path: Path, digits: int = 6) -> None:
    with written_whole(path) as pending:
        compression = {"method": "gzip", "compresslevel": 6, "mtime": 0}
        table.to_csv(pending, index=False, float_format=f"%.{digits}g", compression=compression)
