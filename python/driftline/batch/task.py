"""The work on one file, and the receipt by which a later run knows that it is done."""

import json
import signal
import time
from dataclasses import dataclass
from typing import Literal

from driftline._command import read_log
from driftline._files import write_whole
from driftline.batch.command import Command
from driftline.batch.fingerprint import stamp
from driftline.batch.layout import Places
from driftline.batch.report import Outcome

_BAD_INPUT = 2


@dataclass(frozen=True)
class Task:
    places: Places
    command: Command
    fingerprint: str
    threads: int

    def earlier_outcome(self) -> Outcome | None:
        """None unless an earlier run did this very work, and its results are as it left them."""
        try:
            receipt = json.loads(self.places.receipt.read_bytes())
            if receipt["state"] != [self.fingerprint, *self._input_stamps(), *self._result_stamps()]:
                return None
            return Outcome(*self.places[:2], "skipped", receipt["message"], tuple(receipt["warnings"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def run(self) -> Outcome:
        """Runs on a worker. It may be repeated, even while an orphan of a dead worker finishes the same file."""
        source, output, receipt, dump = self.places
        if not source.exists():
            return Outcome(source, output, "refused", f"{source}: no such file")
        start = time.perf_counter()
        as_read = self._input_stamps()  # Taken first, so that a file that changes under the run is done again.
        for path in (output, receipt):
            path.parent.mkdir(parents=True, exist_ok=True)
        dumping = ["--dump", str(dump)] if dump else []
        process = self.command.call(source, output, "--threads", str(self.threads), *dumping)
        seconds = round(time.perf_counter() - start, 3)

        message, warnings = read_log(process.stderr)
        if process.returncode < 0:
            message = f"the program was stopped: {signal.strsignal(-process.returncode)}\n{message}".strip()
        if process.returncode != 0:
            status: Literal["refused", "failed"] = "refused" if process.returncode == _BAD_INPUT else "failed"
            return Outcome(source, output, status, message, warnings, seconds)
        state = [self.fingerprint, *as_read, *self._result_stamps()]
        write_whole(receipt, json.dumps({"state": state, "message": message, "warnings": warnings}))
        return Outcome(source, output, "done", message, warnings, seconds)

    def _input_stamps(self) -> list[str]:
        return [stamp(path) for path in self.command.read_with(self.places.input)]

    def _result_stamps(self) -> list[str]:
        dumped = sorted(self.places.dump.iterdir()) if self.places.dump else []
        return [stamp(path) for path in [self.places.output, *dumped] if not path.is_dir()]
