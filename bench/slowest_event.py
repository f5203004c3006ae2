"""Prints how many times as long as the median event the slowest one takes to track, on one thread."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import pyarrow.parquet as pq


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `lst bench`.")
    parser.add_argument("events", type=Path, help="Parquet")
    arguments, options = parser.parse_known_args()
    events, seconds = pq.read_table(arguments.events), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "event.parquet")
        for entry in range(len(events)):
            pq.write_table(events.slice(entry, 1), path)
            command = ["driftline", "lst", "bench", str(path), "--threads", "1", "--seconds", "0", "--json", *options]
            seconds.append(json.loads(subprocess.check_output(command))["seconds"])
    print(f"{max(seconds) / statistics.median(seconds):.1f}")


if __name__ == "__main__":
    main()
