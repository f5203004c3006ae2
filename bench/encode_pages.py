"""Writes a sector's digits as dense link-based pages, for timing. With --sectors, each gets a copy of them."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import driftline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("digits", type=Path, help="Parquet")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .zs file to write")
    parser.add_argument("--channel-map", required=True, help="as for `driftline tpc cluster`")
    parser.add_argument("--sectors", type=int, default=1, choices=range(1, 37), metavar="N", help="default: 1")
    options = parser.parse_args()
    digits = pq.read_table(options.digits, columns=["row", "pad", "time", "charge"])
    copies = [digits.append_column("sector", [np.full(len(digits), n, np.uint8)]) for n in range(options.sectors)]
    driftline.tpc.encode(pa.concat_tables(copies), options.output, channel_map=options.channel_map)


if __name__ == "__main__":
    main()
