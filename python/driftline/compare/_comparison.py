"""The outcome of a comparison, and its report."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

_PLACES_SHOWN = 5
_DIFFERENCES_SHOWN = 10


@dataclass(frozen=True)
class ColumnChange:
    """How a column differs between paired rows. The sizes are of B - A, and None for text and lists."""

    count: int
    """The pairs that differ by more than the tolerance."""
    largest: float | None = None
    """The largest finite absolute change among those."""
    mean: float | None = None
    rms: float | None = None


@dataclass(frozen=True, repr=False)
class Comparison:
    """Each row of A and of B is in a pair, which is the same or has changed, or is only in its own table."""

    items: str
    """What was compared: clusters, candidates or tracks."""
    same: int
    changed: int
    only_a: int
    only_b: int
    columns: dict[str, ColumnChange]
    not_compared: list[str]
    """The columns that only one of the tables has."""
    differences: pa.Table
    """A row per difference: status, index_a, index_b, its place, the columns that changed, and delta_COLUMN."""
    place: tuple[str, ...]
    """The columns of `differences` that say where one is."""
    groups: tuple[str, ...]
    """Those of them by which the report counts."""

    @property
    def share_differing(self) -> float:
        """The differences, as a share of all pairs and unpaired rows."""
        return len(self.differences) / max(self.same + len(self.differences), 1)

    def agrees(self, allowed: float = 0) -> bool:
        """Whether `share_differing` is at most `allowed`."""
        return self.share_differing <= allowed

    def as_dict(self) -> dict[str, Any]:
        """The counts and sizes, ready for JSON."""
        names = ("items", "same", "changed", "only_a", "only_b", "share_differing", "not_compared")
        columns = {name: asdict(change) for name, change in self.columns.items()}
        return {name: getattr(self, name) for name in names} | {"columns": columns}

    def __repr__(self) -> str:
        paired = self.same + self.changed
        lines = [
            f"{paired + self.only_a} {self.items} in A and {paired + self.only_b} in B: {self.same} the same, "
            f"{self.changed} changed, {self.only_a} only in A, {self.only_b} only in B"
        ]
        if self.not_compared:
            lines.append(f"Not compared, as only one has them: {', '.join(self.not_compared)}")
        if self.changed:
            lines += ["", *self._column_lines()]
        if len(self.differences):
            lines += ["", *map(self._group_line, self.groups), "", *self._difference_lines()]
        return "\n".join(lines)

    def _column_lines(self) -> list[str]:
        lines = [f"{'Column':<12}{'Pairs':>10}{'Largest':>12}{'Mean B-A':>12}{'RMS':>12}"]
        for name, change in self.columns.items():
            sizes = "".join(f"{size:>12.4g}" for size in (change.largest, change.mean, change.rms) if size is not None)
            if change.count:
                lines.append(f"{name:<12}{change.count:>10}{sizes}")
        return lines

    def _group_line(self, column: str) -> str:
        counts = Counter(self.differences[column].to_pylist())
        most = ", ".join(f"{value} ({count})" for value, count in counts.most_common(_PLACES_SHOWN))
        others = len(counts) - _PLACES_SHOWN
        return f"By {column}: {most}" + (f", and {others} more" if others > 0 else "")

    def _difference_lines(self) -> list[str]:
        lines = []
        for row in self.differences.slice(0, _DIFFERENCES_SHOWN).to_pylist():
            place = ", ".join(f"{name} {_text(row[name])}" for name in self.place)
            changes = (
                f"{name} {row[f'delta_{name}']:+.4g}" if f"delta_{name}" in row else name
                for name in (row["columns"] or "").split()
            )
            lines.append(
                f"{place}: " + {"only_a": "only in A", "only_b": "only in B"}.get(row["status"], ", ".join(changes))
            )
        if len(self.differences) > _DIFFERENCES_SHOWN:
            lines.append(f"... and {len(self.differences) - _DIFFERENCES_SHOWN} more")
        return lines


def _text(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
