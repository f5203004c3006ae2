"""The settings of release 0.1.0 keep their names, aliases, defaults and ranges."""

import subprocess
import tomllib
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from driftline import lst, tpc

TESTS = Path(__file__).resolve().parents[1]
STORED = TESTS / "data" / "released"
RELEASED = tomllib.loads((TESTS / "released" / "settings.toml").read_text())
CLASSES = {
    "tpc": tpc.Settings,
    "tpc_simulation": tpc.SimulationSettings,
    "lst": lst.Settings,
    "lst_simulation": lst.SimulationSettings,
}
FINDERS = {
    "tpc": ["tpc", "cluster", STORED / "tpc" / "digits.parquet"],
    "lst": ["lst", "track", STORED / "lst" / "muons.parquet"],
}


def defaults_of(kind):
    return {name: setting["default"] for name, setting in RELEASED[kind].items()}


def recorded_by(kind, arguments, folder):
    subprocess.run(["driftline", *map(str, arguments), "-o", folder / "out.parquet"], check=True)
    recorded = tomllib.loads(pq.read_schema(folder / "out.parquet").metadata[b"driftline.settings"].decode())
    return {name: recorded[name] for name in RELEASED[kind]}


@pytest.mark.parametrize("kind", RELEASED)
def test_in_python(kind):
    make = CLASSES[kind]
    assert {name: getattr(make(), name) for name in RELEASED[kind]} == defaults_of(kind)
    for name, setting in RELEASED[kind].items():
        for spelling in {name, setting.get("alias", name)}:
            for value in setting["values"]:
                assert getattr(make(**{spelling: value}), name) == pytest.approx(value, rel=1e-6, abs=0), spelling


@pytest.mark.parametrize("spelling", [None, "name", "alias"])
@pytest.mark.parametrize("kind", FINDERS)
def test_a_finder_on_the_command_line(kind, spelling, tmp_path):
    given = [
        f"--set={setting.get(spelling, name)}={str(setting['default']).lower()}"
        for name, setting in RELEASED[kind].items()
        if spelling
    ]
    assert recorded_by(kind, [*FINDERS[kind], *given], tmp_path) == defaults_of(kind)


@pytest.mark.parametrize(
    ("engine", "changes"), [("tpc", {"time_bins": 10, "occupancy": 0.01, "labels": True}), ("lst", {"events": 1})]
)
def test_a_simulation_has_a_flag_for_each(engine, changes, tmp_path):
    kind = f"{engine}_simulation"
    chosen = defaults_of(kind) | changes
    flags = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in chosen.items()]
    assert recorded_by(kind, [engine, "simulate", *flags], tmp_path) == chosen
