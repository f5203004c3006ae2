"""Where each input's results go."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from driftline import _native
from driftline._native import InputError

SUMMARY = "summary.json"
RECEIPTS = ".driftline"


class Places(NamedTuple):
    input: Path
    output: Path
    receipt: Path
    dump: Path | None


def _output_name(path: Path, engine: str) -> Path:
    """Without an extension. Tracks that kept the name of their hits would be taken for hits."""
    name = (path.with_suffix("") if path.suffix.lower() == ".gz" else path).with_suffix("")
    return name.with_name(re.sub("-(hits|measurements)$", "-tracks", name.name)) if engine == "silicon" else name


def _plain(path: Path) -> Path:
    """Absolute, and free of "..". Links keep their names where they can, since those are what the user knows."""
    return path.parent.resolve() / path.name if ".." in path.parts else path.absolute()


def _earlier_root(sources: list[Path], earlier: Mapping[Path, Path]) -> Path | None:
    """The folder whose tree the earlier outputs mirror, if it holds these inputs too."""
    known = [source for source in sources if source in earlier] or list(earlier)
    if not known or len(earlier[known[0]].parts) > len(known[0].parents):
        return None
    root = known[0].parents[len(earlier[known[0]].parts) - 1]
    return root if all(source.is_relative_to(root) for source in sources) else None


def lay_out(
    inputs: Iterable[Path], folder: Path, extension: str, dump: Path | None, earlier: Mapping[Path, Path], engine: str
) -> list[Places]:
    """The outputs mirror the inputs below the folder that those share, as every job of O2 names its file alike.

    `earlier` gives the outputs of earlier runs within `folder`, by input. A run on some of them keeps their places.
    """
    folder, dump = folder.resolve(), dump and dump.resolve()
    sources = list(dict.fromkeys(map(_plain, inputs)))
    if not sources:
        raise InputError("there are no inputs")
    for source in sources:
        if source.is_dir() and not (engine == "tpc" and _native.tpc_raw_files(source)):
            raise InputError(f"{source}: this is a folder; name the files in it")
    shared = _earlier_root(sources, earlier) or os.path.commonpath([source.parent for source in sources])
    owners = {folder / earlier[source]: source for source in earlier.keys() - sources}
    by_name: dict[Path, Places] = {}
    for source in sources:
        name = _output_name(source.relative_to(shared), engine)
        output = folder / f"{name}.{extension}"
        if name in by_name:
            raise InputError(f"{by_name[name].input} and {source} would both be written to {output}")
        if (owner := owners.get(output)) and output.exists() and owner.exists() and owner.resolve() != source.resolve():
            raise InputError(f"{output} is the result of {owner}; give {source} another folder, or name both")
        by_name[name] = Places(source, output, folder / RECEIPTS / f"{name}.{extension}.json", dump and dump / name)
    return list(by_name.values())


def require_nothing_overwritten(layout: list[Places], folder: Path, also_read: Iterable[Path]) -> None:
    """The program guards the input of its own run. This guards those of the others."""
    read = {path.resolve(): path for path in [*(places.input for places in layout), *also_read]}
    for written in [folder / SUMMARY, *(places.output for places in layout)]:
        if written.resolve() in read:
            raise InputError(f"{written}: the output would overwrite an input; choose another folder")
    dumps = {places.dump.resolve() for places in layout if places.dump}
    for place, path in read.items():
        if place.parent in dumps:
            raise InputError(f"{path}: it lies where stages would be dumped; choose another folder for those")
