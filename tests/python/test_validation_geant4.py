"""The parts of the Geant4 simulation that run without Geant4."""

import struct

import pyarrow.parquet as pq
import pytest

from validation_support import validation, write_short_barrel

pytestmark = pytest.mark.slow

HEADER = struct.Struct("=2i3f")
MUON = struct.pack("=6f3i", 0, 0, 0, 5, 0, 0.1, 13, -1, 0)


def deposit(sensor, u, delay):
    """Straight through the sensor, at minimum ionisation."""
    return struct.pack("=2i8f", sensor, 0, u, 1, -0.0145, u, 1, 0.0145, 1e-4, delay)


@pytest.fixture
def collisions(tmp_path):
    """A muon with two deposits in the last outer sensor, of which one is late."""
    write_short_barrel(tmp_path)
    validation("describe_tracker", "--geometry", tmp_path, "--output", tmp_path / "tracker.txt")
    kind, _, _, sensor, *_ = (tmp_path / "tracker.txt").read_text().splitlines()[-1].split()
    assert kind == "module"
    deposits = deposit(int(sensor), 0.5, delay=0) + deposit(int(sensor), 2, delay=20)
    (tmp_path / "muon.bin").write_bytes(HEADER.pack(1, 2, 0, 0, 0) + MUON + deposits)
    return tmp_path / "muon.bin"


def read_out(collisions, **how):
    folder = collisions.parent
    arguments = ["--seed", 1, "--geometry", folder, "--output", folder / "events.parquet"]
    return validation("make_geant4_events", collisions, *arguments, **how)


def test_a_deposit_in_time_becomes_a_hit_with_its_truth(collisions):
    read_out(collisions)
    (event,) = pq.read_table(collisions.with_name("events.parquet")).to_pylist()
    det_id, *_, rho, _, _ = (
        collisions.with_name("DetId_sensors_list_OT800_IT615.csv").read_text().split()[-1].split(",")
    )
    assert event["ph2_detId"] == [int(det_id)]
    assert (event["ph2_simHitIdx"], event["simhit_simTrkIdx"], event["sim_pdgId"]) == ([[0]], [0], [13])
    u_squared = event["ph2_x"][0] ** 2 + event["ph2_y"][0] ** 2 - (float(rho) / 10) ** 2
    assert u_squared**0.5 == pytest.approx(0.5, abs=0.03)  # Positions are rounded, and this is a small difference.


def test_a_cut_file_is_refused(collisions):
    collisions.write_bytes(collisions.read_bytes()[:-1])
    assert f"{collisions} is cut off in collision 0" in read_out(collisions, code=2)
    assert not collisions.with_name("events.parquet").exists()
