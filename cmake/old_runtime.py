"""Makes a libstdc++.so.6 to link against, with no code and only those names that manylinux_2_28 promises."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NEWEST = {"GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11)}
# Size, kind and name of a defined symbol, and the family and number of its default version.
SYMBOL = re.compile(r" (\w+) (FUNC|OBJECT|TLS) +\w+ +\w+ +\d+ (\w+)@@(GLIBCXX|CXXABI)_([\d.]+)")
KINDS = {"FUNC": (".text", "function"), "OBJECT": (".data", "object"), "TLS": (".section .tbss", "tls_object")}

readelf, compiler, runtime = sys.argv[1:4]
folder = Path(sys.argv[4])

code = []
versions = defaultdict(list)
symbols = subprocess.check_output([readelf, "--wide", "--dyn-syms", runtime], text=True)
for size, kind, name, family, number in SYMBOL.findall(symbols):
    if tuple(map(int, number.split("."))) <= NEWEST[family]:
        section, role = KINDS[kind]
        code.append(f"{section}\n.globl {name}\n.type {name}, %{role}\n.size {name}, {size}\n{name}: .zero 8\n")
        versions[f"{family}_{number}"].append(name)

folder.mkdir(exist_ok=True)
(folder / "names.s").write_text("".join(code))
(folder / "versions").write_text("".join(f"{each} {{ {'; '.join(names)}; }};\n" for each, names in versions.items()))
options = ["-shared", "-nostdlib", "-Wl,-soname,libstdc++.so.6,--version-script,versions,-z,noexecstack"]
subprocess.run([compiler, *options, "names.s", "-o", "libstdc++.so.6"], cwd=folder, check=True)
