"""What other programs find in a Parquet file of clusters."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from driftline import tpc
from support import command

pytestmark = pytest.mark.command_line


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def digits():
    return pa.table(tpc.simulate(time_bins=100, sectors=[0, 1]).digits)


@pytest.mark.parametrize("packed", [False, True])
def test_encodings_and_statistics(digits, packed):
    pq.write_table(digits, "d.parquet")
    command("tpc", "cluster", "d.parquet", "-o", "c.parquet", *["--packed"] * packed)
    clusters = pq.read_table("c.parquet", page_checksum_verification=True)
    assert clusters.equals(pa.table(tpc.cluster(digits, packed=packed)))
    group = pq.read_metadata("c.parquet").row_group(0)
    for index, values in enumerate(clusters.columns):
        chunk = group.column(index)
        assert ("DELTA_BINARY_PACKED" if pa.types.is_integer(values.type) else "BYTE_STREAM_SPLIT") in chunk.encodings
        assert {"min": chunk.statistics.min, "max": chunk.statistics.max} == pc.min_max(values).as_py()
        assert chunk.statistics.null_count == 0


def test_columns_that_only_some_inputs_have(digits):
    pq.write_table(digits, "a.parquet")
    labels = pa.LargeListArray.from_arrays(np.arange(len(digits) + 1), np.full(len(digits), 7))
    pq.write_table(digits.append_column("labels", labels).append_column("entry", [[4] * len(digits)]), "b.parquet")
    command("tpc", "cluster", "a.parquet", "b.parquet", "-o", "c.parquet")
    clusters = pq.read_table("c.parquet")
    half = len(clusters) // 2
    for name, first, second in [("file", "a.parquet", "b.parquet"), ("entry", None, 4), ("labels", None, [7])]:
        assert clusters[name].to_pylist() == [first] * half + [second] * half
