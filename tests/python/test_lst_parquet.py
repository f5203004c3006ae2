"""Events in Parquet give what the same table gives in memory, however the file was written."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, lst


@pytest.fixture(scope="module")
def events():
    """With events that are longer than a page or a batch, and empty ones at either end and between."""
    jets = pa.table(lst.simulate("jets", events=3))
    lists = {field.name: [[]] for field in jets.schema if "list" in str(field.type)}
    empty = pa.table({**jets.slice(0, 1).to_pydict(), **lists}, schema=jets.schema)
    return pa.concat_tables([empty, jets.slice(0, 2), empty, empty, jets.slice(2), empty]).combine_chunks()


@pytest.fixture(scope="module")
def finder():
    return lst.TrackFinder(threads=2)


def without_nulls(kind, make_list):
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return make_list(pa.field("item", without_nulls(kind.value_type, make_list), nullable=False))
    return kind


def with_row(table, name, row, value):
    values = table[name].to_pylist()
    values[row] = value(values[row])
    return table.set_column(table.column_names.index(name), name, pa.array(values, table[name].type))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"row_group_size": 1, "use_dictionary": False},
        {"row_group_size": 3, "data_page_size": 300, "write_batch_size": 70},
        {"data_page_version": "2.0", "data_page_size": 5000, "compression": "none"},
        {"use_compliant_nested_type": False, "store_schema": False},
    ],
)
@pytest.mark.parametrize("make_list", [None, pa.list_, pa.large_list])
def test_every_layout_reads_alike(events, finder, tmp_path, options, make_list):
    stored = events
    if make_list:
        fields = [pa.field(field.name, without_nulls(field.type, make_list), False) for field in events.schema]
        stored = events.cast(pa.schema(fields))
    pq.write_table(stored, tmp_path / "e.parquet", **options)
    for entries in (None, [2, 5]):
        expected = finder.track(events, entries=entries).table
        assert expected.num_rows > 50
        assert finder.track(tmp_path / "e.parquet", entries=entries).table.equals(expected)
    assert lst.score(tmp_path / "e.parquet", expected) == pytest.approx(lst.score(events, expected), nan_ok=True)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("ph2_x", lambda _: None),
        ("ph2_x", lambda values: [*values[:-1], None]),
        ("see_hitIdx", lambda lists: [*lists[:-1], None]),
        ("see_hitIdx", lambda lists: [[None, 1, 2], *lists[1:]]),
    ],
)
def test_a_null_is_refused_only_in_an_event_that_is_read(events, finder, tmp_path, name, spoil):
    pq.write_table(with_row(events, name, 2, spoil), tmp_path / "e.parquet")
    with pytest.raises(InputError, match=f"event 2: {name}: it holds a null"):
        finder.track(tmp_path / "e.parquet")
    assert finder.track(tmp_path / "e.parquet", entries=5).table.equals(finder.track(events, entries=5).table)
