"""The independent simulation and scorer of the TPC."""

import json

import pyarrow.parquet as pq
import pytest

from support import command
from validation_support import validation


def make_digits(folder, *options):
    files = folder / "digits.parquet", folder / "truth.parquet"
    validation("make_tpc_digits", files[0], "--truth", files[1], "--occupancy", 0.13, "--time-bins", 40, *options)
    return files


@pytest.fixture(scope="module")
def sector(tmp_path_factory):
    return make_digits(tmp_path_factory.mktemp("sector"))


def test_the_two_scorers_agree(sector, tmp_path):
    (digits, truth), clusters = sector, tmp_path / "clusters.parquet"
    command("tpc", "cluster", digits, "--packed", "-o", clusters)
    independent = json.loads(validation("score_clusters", truth, clusters, "--json"))
    own = json.loads(command("tpc", "score", truth, clusters, "--json").stdout)
    assert independent["efficiency"] > 0.5
    # The product holds positions as 32-bit floats, which may tip a few of the 5000 pairs.
    assert independent == pytest.approx({name: own[name] for name in independent}, abs=1e-3)


@pytest.mark.slow
def test_a_table_of_the_wrong_kind_is_refused(sector):
    digits, truth = sector
    assert f"{digits} lacks the columns looper, q_max" in validation("score_clusters", digits, truth, code=2)


@pytest.mark.slow
def test_a_sector_depends_only_on_its_seed_and_number(sector, tmp_path):
    for alone, beside in zip(sector, make_digits(tmp_path, "--sectors", 5, 0), strict=True):
        assert pq.read_table(alone) == pq.read_table(beside, filters=[("sector", "=", 0)])
    assert pq.read_table(make_digits(tmp_path, "--seed", 2)[0]) != pq.read_table(sector[0])
