"""Prints the track finder's time per event, from memory to memory, as a Markdown table."""

from pathlib import Path

from timing import print_table, simulated


def workloads() -> list[Path]:
    return [
        simulated("lst", f"lst_{workload}", [workload, "--events", events])
        for workload, events in (("muons", "500"), ("jets", "50"), ("pileup", "8"))
    ]


if __name__ == "__main__":
    print_table("lst", "ms_per_event", workloads)
