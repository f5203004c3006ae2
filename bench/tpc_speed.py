"""Prints the TPC cluster finder's time per digit, from memory to memory, as a Markdown table."""

from pathlib import Path

from timing import print_table, simulated


def sectors() -> list[Path]:
    return [
        simulated("tpc", f"tpc_{occupancy}", ["--time-bins", "4000", "--occupancy", occupancy])
        for occupancy in ("0.02", "0.1", "0.25")
    ]


if __name__ == "__main__":
    print_table("tpc", "ns_per_digit", sectors)
