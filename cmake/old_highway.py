"""Lets the copy of Highway in a folder load beside the libgcc of manylinux_2_28.

All that it wants of a later one is a conversion in hwy::detail::ToString, which prints vectors and is never called.
"""

import sys
from pathlib import Path

import lief

for path in Path(sys.argv[1]).glob("libhwy.so*"):
    library = lief.ELF.parse(path)
    if library.has_dynamic_symbol("__extendhfdf2"):
        conversion = library.get_dynamic_symbol("__extendhfdf2")
        conversion.binding = lief.ELF.Symbol.BINDING.WEAK
        conversion.symbol_version.as_global()
        library.find_version_requirement("libgcc_s.so.1").remove_aux_requirement("GCC_12.0.0")
        library.write(str(path))
