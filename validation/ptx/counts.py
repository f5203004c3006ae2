"""Reads the interpreter's log, and prints its counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# What follows the kernel's name in the log's line for a launch.
LAUNCH_COLUMNS = ["blocks", "threads", "warp", "lane", "longest", "loads", "sectors", "atomics"]


@dataclass
class Section:
    """The log between two marks."""

    calls: Counter[str] = field(default_factory=Counter)
    kernels: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def total(self) -> Counter[str]:
        return sum(self.kernels.values(), Counter())


def read_log(path: Path) -> tuple[dict[str, Section], list[str]]:
    sections: dict[str, Section] = defaultdict(Section)
    findings, section = [], Section()
    for line in path.read_text().splitlines():
        kind, name, *numbers = line.split("\t")
        if kind == "mark":
            section = sections[name]
        elif kind == "finding":
            findings.append(name)
        else:
            section.calls[kind] += 1
            if kind == "launch":
                section.kernels[name].update(dict(zip(LAUNCH_COLUMNS, map(int, numbers), strict=True)), launches=1)
    return sections, findings


def totals_of(result: dict[str, Any], section: Section) -> dict[str, Any]:
    total, calls = section.total(), section.calls
    totals = result | {
        "launches": calls["launch"],
        "fills": calls["fill"],
        "copies": calls["copy_up"] + calls["copy_down"] + calls["copy_within"],
        "waits": calls["wait"],
        "graph_launches": calls["graph"],
        "warp_instructions": total["warp"],
        "active_lanes": round(total["lane"] / max(total["warp"], 1), 1),
        "longest_warps": total["longest"],
        "their_loads": total["loads"],
    }
    for unit in ("digit", "cluster"):
        if result.get(f"{unit}s"):
            totals[f"per_{unit}"] = round(total["warp"] / result[f"{unit}s"], 1)
    return totals


def print_kernels(section: Section, order: str) -> None:
    print("launches  warp instructions  active lanes  longest warp  its loads  kernel")
    rows = sorted(section.kernels.items(), key=lambda row: -row[1][order])
    for name, counts in [*rows, ("all", section.total())]:
        lanes = counts["lane"] / max(counts["warp"], 1)
        print(
            f"{counts['launches']:8}{counts['warp']:19,}{lanes:14.1f}{counts['longest']:14,}{counts['loads']:11,}",
            f" {name}",
        )


def print_totals(name: str, totals: dict[str, Any]) -> None:
    verdict = "equal to the CPU's" if totals["equal"] else "DIFFERENT from the CPU's"
    if "hits" in totals:
        print(f"{name}: {totals['candidates']:,} candidates from {totals['hits']:,} hits, {verdict}")
        print(f"  per event: {totals['warp_instructions']:,} warp instructions")
    else:
        print(f"{name}: {totals['clusters']:,} clusters from {totals['digits']:,} digits, {verdict}")
        print(f"  warp instructions: {totals.get('per_digit')} per digit, {totals.get('per_cluster')} per cluster")
    print(
        "  {launches} launches, {fills} fills, {copies} copies, {waits} waits, {graph_launches} graph launches;"
        " the longest warps add up to {longest_warps:,} instructions".format(**totals),
        end="\n\n",
        flush=True,
    )
