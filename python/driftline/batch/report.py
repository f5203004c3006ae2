"""What became of each input."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    input: Path
    output: Path
    status: Literal["done", "skipped", "refused", "failed"]
    """Refused is bad input. Failed is anything else, such as a full disk or a crash."""
    message: str
    """The program's closing line, or the cause of the failure."""
    warnings: tuple[str, ...] = ()
    seconds: float = 0
    """Spent on this file in this run."""

    @property
    def ok(self) -> bool:
        return self.status in ("done", "skipped")


@dataclass(frozen=True)
class Report:
    version: str
    options: tuple[str, ...]
    seconds: float
    files: tuple[Outcome, ...]
    """In the order of the inputs."""

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.files if not outcome.ok]

    @property
    def outputs(self) -> list[Path]:
        """Those that are up to date."""
        return [outcome.output for outcome in self.files if outcome.ok]

    def __str__(self) -> str:
        counts = sorted(Counter(outcome.status for outcome in self.files).items())
        return ", ".join(f"{count} {status}" for status, count in counts) + f" ({self.seconds:.2f} s)"

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, default=str) + "\n"
