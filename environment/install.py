"""install.py PREFIX SPECIFICATION...: what `conda create` does, by py-rattler."""

import asyncio
import os
import sys

import rattler
from rattler.exceptions import SolverError


async def create(prefix: str, *specifications: str) -> None:
    platform = rattler.Platform(os.environ.get("CONDA_SUBDIR") or str(rattler.Platform.current()))
    packages = await rattler.solve(
        ["conda-forge"],
        [rattler.MatchSpec(each, strict=False) for each in specifications],
        platforms=[platform, rattler.Platform("noarch")],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, platform=platform, show_progress=sys.stderr.isatty())


status = 0
try:
    asyncio.run(create(*sys.argv[1:]))
except SolverError as error:
    print(error, file=sys.stderr, flush=True)
    status = 1
# Rattler's threads outlive the job, and now and then crash a Python that shuts down in the usual way.
os._exit(status)
