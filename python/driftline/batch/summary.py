"""summary.json, which lists every file that a folder has been given, over all runs."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from driftline._files import write_whole
from driftline.batch.layout import SUMMARY
from driftline.batch.report import Report


@dataclass(frozen=True)
class Summary:
    folder: Path
    files: dict[Path, dict[str, Any]]
    """By input, each with the version and options of the run that it comes from."""

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Empty if there is none that can be read."""
        try:
            content = json.loads((folder / SUMMARY).read_bytes())
            run = {name: content[name] for name in ("version", "options")}
            files = {Path(file["input"]): run | file for file in content["files"] if os.fspath(file["output"])}
        except (OSError, ValueError, KeyError, TypeError):
            files = {}
        return cls(folder.resolve(), files)

    def places(self) -> dict[Path, Path]:
        """Each input's output, from the folder. They say nothing once the folder has been moved."""
        outputs = {source: Path(file["output"]) for source, file in self.files.items()}
        return {
            source: path.relative_to(self.folder) for source, path in outputs.items() if self.folder in path.parents
        }

    def update(self, report: Report) -> None:
        """Earlier files stay, unless this run had them or their outputs. They name their run where it differs."""
        content = json.loads(report.to_json())
        written = {outcome.output for outcome in report.files}
        own = {Path(file["input"]): file for file in content["files"]}
        run = [(name, content[name]) for name in ("version", "options")]
        earlier = {
            source: dict(item for item in self.files[source].items() if item not in run)
            for source, place in self.places().items()
            if source in own or self.folder / place not in written
        }
        content["files"] = list(((earlier | own) if earlier.keys() - own.keys() else own).values())
        write_whole(self.folder / SUMMARY, json.dumps(content, indent=2) + "\n")
