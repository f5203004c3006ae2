"""Field maps, material and the optional branches, through the command line and Python."""

import pickle

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from driftline import InputError, lst
from support import command, refusal

PIXEL_BRANCHES = ["pix_x", "pix_y", "pix_z"]


def solenoid(central=3.8):
    """It falls by 13% at |z| = 2.7 m, and is free of divergence and curl."""
    r, z = (axis.ravel() for axis in np.meshgrid(np.arange(0.0, 131, 10), np.arange(-300.0, 301, 10)))
    fall = 0.13 / 270**2
    return pd.DataFrame({"r": r, "z": z, "br": central * fall * z * r, "bz": central * (1 - fall * (z**2 - r**2 / 2))})


def uniform_material(module):
    return pd.DataFrame({"layer": range(1, 12), "abs_eta_low": 0.0, "abs_eta_high": 5.0, "module": module, "gap": 0.0})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conditions")
    solenoid().to_csv(folder / "field.csv", index=False)
    command(
        "lst", "simulate", "muons", "--events", 60, "--field", folder / "field.csv", "-o", folder / "events.parquet"
    )
    return folder


def forward_pt_bias(events, candidates):
    """The median, over the tracks with a seed beyond |eta| = 1.8, against the particle nearest in direction."""
    truth = pq.read_table(events, columns=["sim_pt", "sim_eta", "sim_phi"]).to_pylist()
    ratios = []
    for found in candidates.to_pandas().query("type == 'pT5' and abs(eta) > 1.8").itertuples():
        pt, eta, phi = map(np.array, truth[found.event].values())
        ratios.append(found.pt / pt[np.argmin(np.hypot(eta - found.eta, np.sin((phi - found.phi) / 2)))])
    assert len(ratios) > 50
    return np.median(ratios) - 1


def test_a_map_takes_the_bias_out_of_forward_tracks(folder):
    events = folder / "events.parquet"
    command("lst", "track", events, "--field", folder / "field.csv", "-o", folder / "mapped.parquet")
    mapped = pq.read_table(folder / "mapped.parquet")
    assert abs(forward_pt_bias(events, mapped)) < 0.005
    assert forward_pt_bias(events, lst.track(events).table) > 0.02
    assert lst.track(events, field=solenoid().sample(frac=1, random_state=1)).table.equals(mapped)
    assert b"field map" in mapped.schema.metadata[b"driftline.settings"]


@pytest.mark.command_line
def test_a_map_as_a_spreadsheet_saves_it_gives_the_same(folder, tmp_path):
    (tmp_path / "saved.csv").write_text(
        "Solenoid\n\n" + solenoid().rename(columns=str.upper).to_csv(sep=";", index=False)
    )
    for field, name in ((folder / "field.csv", "clean"), (tmp_path / "saved.csv", "saved")):
        command("lst", "track", folder / "events.parquet", "--field", field, "-o", tmp_path / f"{name}.parquet")
    assert pq.read_table(tmp_path / "clean.parquet").equals(pq.read_table(tmp_path / "saved.parquet"))


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda field: field.assign(r=field.r / 100, z=field.z / 100), "does not cover"),
        (lambda field: field.query("z >= 0"), "both sides"),
        (lambda field: field.assign(bz=field.bz * 10, br=field.br * 10), "must be in T"),
        (lambda field: field.drop(index=100), "no point at"),
        (lambda field: field.drop(columns="br"), "br"),
    ],
)
def test_a_bad_map_is_refused_with_its_name(folder, tmp_path, spoil, cause):
    spoil(solenoid()).to_csv(tmp_path / "bad.csv", index=False)
    message = refusal(
        "lst", "track", folder / "events.parquet", "--field", tmp_path / "bad.csv", "-o", tmp_path / "c.csv"
    )
    assert cause in message
    assert "bad.csv" in message
    assert not (tmp_path / "c.csv").exists()


def test_a_map_in_mm_is_noticed(folder):
    field = solenoid()
    with pytest.warns(UserWarning, match="field map.*cm"):
        lst.track(folder / "events.parquet", field=field.assign(r=field.r * 10, z=field.z * 10), entries=0)


def test_a_number_is_still_a_uniform_field_and_may_be_negative(tmp_path):
    command("lst", "simulate", "muons", "--events", 10, "--field", -3.8, "-o", tmp_path / "events.parquet")
    command("lst", "track", tmp_path / "events.parquet", "--field", -3.8, "-o", tmp_path / "found.parquet")
    found = pq.read_table(tmp_path / "found.parquet")
    assert found.equals(lst.track(tmp_path / "events.parquet", field=-3.8).table)
    assert lst.score(tmp_path / "events.parquet", found)["efficiency_central_with_outer_hits"] > 0.95


def test_more_material_gives_larger_errors(folder):
    events = folder / "events.parquet"
    thin, thick = (
        lst.track(events, field=solenoid(), material=uniform_material(module)).table.to_pandas().query("pt < 3")
        for module in (0.03, 0.12)
    )
    assert (thick.pt_error / thick.pt).median() > 1.2 * (thin.pt_error / thin.pt).median()
    with pytest.raises(InputError, match="radiation length"):
        lst.TrackFinder(material=uniform_material(-1.0))


def test_a_pickled_finder_keeps_its_field_and_material(folder):
    finder = lst.TrackFinder(field=solenoid(), material=uniform_material(0.05))
    events = folder / "events.parquet"
    assert (
        pickle.loads(pickle.dumps(finder)).track(events).table.equals(finder.track(events).table, check_metadata=True)
    )


def test_pixel_hits_are_used_where_a_file_has_them(folder):
    events = pq.read_table(folder / "events.parquet")
    with_hits, without = (
        lst.track(own, field=solenoid()).table for own in (events, events.drop_columns(PIXEL_BRANCHES))
    )
    assert without.equals(lst.track(events, field=solenoid(), pixel_hits=False).table)
    assert pc.mean(with_hits["ndof"]).as_py() > pc.mean(without["ndof"]).as_py() + 1
    with pytest.raises(InputError, match="pix_z"):
        lst.track(events.drop_columns(["pix_z"]))


def test_cluster_sizes_that_are_not_the_hits_own_are_passed_over(folder):
    events = pq.read_table(folder / "events.parquet").slice(0, 1)
    without = events.drop_columns(["ph2_clustSize"])
    with pytest.warns(UserWarning, match="ph2_clustSize is not as long"):
        found = lst.track(without.append_column("ph2_clustSize", [[[99, 99]]]))
    assert found.table.equals(lst.track(without).table)


def test_the_covariance_is_positive_and_has_the_errors_on_its_diagonal(folder):
    found = lst.track(folder / "events.parquet", field=solenoid()).table.to_pandas().query("type != 'pLS'")
    names = ["qop", "eta", "phi", "d0", "z0"]
    for name in names[1:]:
        np.testing.assert_allclose(np.sqrt(found[f"cov_{name}_{name}"]), found[f"{name}_error"], rtol=1e-4)
    matrices = np.array(
        [[found[f"cov_{names[min(i, j)]}_{names[max(i, j)]}"] for j in range(5)] for i in range(5)], float
    ).T
    spreads = np.sqrt(np.einsum("nii->ni", matrices))
    assert np.linalg.eigvalsh(matrices / spreads[:, :, None] / spreads[:, None, :]).min() > 0


def test_a_preset_comes_before_the_other_settings(folder, tmp_path):
    assert lst.TrackFinder(preset="prompt").settings.displaced_radius > 1000
    assert lst.TrackFinder(preset="prompt", displaced_radius=60).settings.displaced_radius == 60
    command("lst", "track", folder / "events.parquet", "--preset", "prompt", "-o", tmp_path / "c.parquet")
    found = lst.track(folder / "events.parquet", preset="prompt").table
    assert pq.read_table(tmp_path / "c.parquet").schema.metadata == found.schema.metadata
    assert "choose default or prompt" in refusal(
        "lst", "track", folder / "events.parquet", "--preset", "quick", "-o", tmp_path / "d.parquet"
    )
