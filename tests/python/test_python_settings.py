import inspect
import pickle
from pathlib import Path

import pytest

import driftline
from driftline import _settings_stub, lst, silicon, tpc


def test_values_are_typed_and_have_one_name():
    settings = tpc.Settings(cfQMaxCutoff="5", pedestal=3, triggered=1)
    assert repr(settings) == "TpcSettings(pedestal=3.0, q_max_cutoff=5, triggered=True)"
    assert (settings.q_max_cutoff, settings.valley_depth, settings.class_threshold) == (5, 10, 0.5)
    assert lst.Settings(cleaning="cms-2025").cleaning == "cms-2025"
    assert inspect.signature(lst.Settings).parameters["min_pt"].default == 0.8
    assert "GeV" in lst.Settings.min_pt.__doc__


def test_bad_values_are_refused_at_once():
    with pytest.raises(driftline.InputError, match="nearest name is min_pt"):
        lst.Settings(minpt=1)
    with pytest.raises(driftline.InputError, match="must be an integer from 0 to 255"):
        tpc.Settings(q_max_cutoff=2.5)
    with pytest.raises(AttributeError):
        lst.Settings().min_pt = 1


@pytest.mark.parametrize(
    "kind", [kind for engine in (tpc, lst, silicon) for kind in (engine.Settings, engine.SimulationSettings)]
)
def test_pickles_are_equal(kind):
    settings = kind({setting.name: setting.value for setting in kind.declared})
    copy = pickle.loads(pickle.dumps(settings))
    assert (type(copy), copy, hash(copy), len(copy)) == (kind, settings, hash(settings), len(kind.declared))


def test_changed_copies_and_files(tmp_path):
    first = lst.Settings(min_pt=2, cleaning="cms-2025")
    second = lst.Settings(first, min_pt=3)
    assert (first.min_pt, second.min_pt, second.cleaning) == (2, 3, "cms-2025")
    (tmp_path / "c.toml").write_text(second.to_toml())
    assert second.items() < lst.TrackFinder(config=tmp_path / "c.toml").settings.items()


def test_what_is_not_given_stays_with_the_preset():
    used = tpc.ClusterFinder(preset="o2-2024", set=tpc.Settings(q_tot_cutoff=9), first_orbit=7).settings
    assert (used.edge_rule, used.q_tot_cutoff, used.first_orbit) == (-1, 9, 7)
    assert len(used) == len(tpc.Settings.declared)


def test_simulations_take_them():
    assert len(lst.simulate(set=lst.SimulationSettings(events=3))) == 3
    digits, _ = tpc.simulate(geometry={"row": [0], "pads": [50]}, set=tpc.SimulationSettings(time_bins=200))
    assert 100 < max(digits["time"].to_pylist()) < 200


def test_the_stub_is_current():
    stub = Path(driftline.__file__).with_name("settings.pyi").read_text()
    assert stub == _settings_stub.stub(), stub.splitlines()[0]
