"""Binds the programs of a wheel to the libraries in its lib/, under names that no other package's copies have.

A process loads only one library of a name, so pyarrow 24 and Driftline would otherwise share whichever came first.
"""

import argparse
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("patchelf")
parser.add_argument("package", type=Path)
parser.add_argument("--keep-search-paths", action="store_true", help="for libraries that stay where they were found")
arguments = parser.parse_args()


def patchelf(*words: str | Path) -> str:
    return subprocess.check_output([arguments.patchelf, *words], text=True).strip()


folder = arguments.package / "lib"
new_names = {}
for library in list(folder.glob("*.so*")):
    name = patchelf("--print-soname", library)
    # A process should have one pool of threads, and Intel's licence covers only its unchanged file.
    if not name.startswith("libtbb."):
        new_names[name] = name.replace("lib", "libdriftline_", 1)
    library.rename(folder / new_names.get(name, name))

replacements = [word for names in new_names.items() for word in ("--replace-needed", *names)]
for name in new_names.values():
    patchelf("--set-soname", name, *replacements, folder / name)
    patchelf("--set-rpath", "$ORIGIN", folder / name)
for program in [*arguments.package.glob("_native.*so"), *arguments.package.glob("driftline")]:
    kept = [patchelf("--print-rpath", program)] if arguments.keep_search_paths else []
    patchelf(*replacements, program)
    patchelf("--set-rpath", ":".join(filter(None, ["$ORIGIN/lib", *kept])), program)
