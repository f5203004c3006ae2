"""The folder that travels to a GPU leans on nothing of the machine that built it."""

import re
import subprocess

from support import ROOT

C_LIBRARY = r"(ld-linux.*|libc|libdl|libm|libpthread|librt)\.so.*"


def test_libraries_are_sought_and_found_in_the_bundle_alone(tmp_path):
    build = ROOT / ".build" / "release"
    subprocess.run(["cmake", "--install", build, "--component", "gpu_bundle", "--prefix", tmp_path], check=True)
    programs, libraries = list(tmp_path.glob("driftline_*")), list((tmp_path / "lib").iterdir())
    assert len(programs) == 2
    for file in programs + libraries:
        dynamic = subprocess.check_output(["readelf", "--dynamic", file], text=True)
        paths = [path for listed in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", dynamic) for path in listed.split(":")]
        if file in programs:
            assert paths == ["$ORIGIN/lib"]
        else:
            assert {path.rstrip("/.") for path in paths} <= {"$ORIGIN"}, file
        needed = {name for name in re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic) if not re.fullmatch(C_LIBRARY, name)}
        assert needed <= {library.name for library in libraries}
