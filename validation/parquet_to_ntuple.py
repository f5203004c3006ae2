"""Converts events in Parquet to the ROOT tree trackingNtuple/tree.

    python -m validation.parquet_to_ntuple events.parquet events.root

Lists become std::vector branches and lists of lists std::vector<std::vector<int>>, as in the files that CMS writes.
uproot cannot write those, so this needs ROOT. The default compression is zstd, since ROOT 6.40.00 with zlib 1.3.2
aborts on events with pile-up 200.
"""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import ROOT

from validation.command import new_parser, open_parquet, require_distinct, run, written_whole

LEAF_CODES = {pa.uint32(): "i", pa.uint64(): "l"}
ELEMENTS = {
    pa.list_(pa.float32()): "float",
    pa.list_(pa.int32()): "int",
    pa.list_(pa.uint32()): "unsigned int",
    pa.list_(pa.list_(pa.int32())): "std::vector<int>",
}
COMPRESSION = {"zlib": 101, "lzma": 207, "lz4": 404, "zstd": 509}  # ROOT's 100 * algorithm + level

FILL_FUNCTIONS = """
template <class T> void fill_flat(std::vector<T>& out, const T* values, size_t size) {
  out.assign(values, values + size);
}
void fill_nested(std::vector<std::vector<int>>& out, const int* values, const int* offsets, size_t size) {
  for (size_t i = 0; i < size; ++i) out.emplace_back(values + offsets[i], values + offsets[i + 1]);
}
"""


def fill_vector(vector: ROOT.std.vector, element: str, items: pa.Array) -> None:
    vector.clear()
    if not len(items):
        return
    if pa.types.is_list(items.type):
        values = pa.concat_arrays([items.values, pa.array([0], pa.int32())])  # ROOT refuses an empty buffer.
        ROOT.fill_nested(vector, values.to_numpy().copy(), items.offsets.to_numpy().copy(), len(items))
    else:
        ROOT.fill_flat[element](vector, items.to_numpy().copy(), len(items))


def write_tree(events: pq.ParquetFile, types: dict[str, pa.DataType]) -> None:
    tree = ROOT.TTree("tree", "tree")
    scalars, vectors = {}, {}
    for name, kind in types.items():
        if kind in LEAF_CODES:
            scalars[name] = pa.array([0], kind).to_numpy().copy()
            tree.Branch(name, scalars[name], f"{name}/{LEAF_CODES[kind]}")
        else:
            vectors[name] = ROOT.std.vector[ELEMENTS[kind]]()
            tree.Branch(name, vectors[name])
    for batch in events.iter_batches(1):
        for name, scalar in scalars.items():
            scalar[0] = batch[name][0].as_py()
        for name, vector in vectors.items():
            fill_vector(vector, ELEMENTS[types[name]], batch[name][0].values)
        if tree.Fill() < 0:
            raise OSError("ROOT could not write an event")
    if not tree.Write("", ROOT.TObject.kOverwrite):
        raise OSError("ROOT could not write the tree")


def without_names(kind: pa.DataType) -> pa.DataType:
    """Parquet renames a list's items, which changes the hash of its type."""
    return pa.list_(without_names(kind.value_type)) if pa.types.is_list(kind) else kind


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--compression", choices=COMPRESSION, default="zstd", help="default: %(default)s")
    options = parser.parse_args()
    require_distinct(options.target, options.source)
    events = open_parquet(options.source)
    types = {field.name: without_names(field.type) for field in events.schema_arrow}
    for name, kind in types.items():
        if kind not in LEAF_CODES | ELEMENTS:
            raise ValueError(f"{options.source}: the column {name} is a {kind}, which no trackingNtuple has")
    ROOT.gInterpreter.Declare(FILL_FUNCTIONS)
    compression = COMPRESSION[options.compression]
    with written_whole(options.target) as pending, ROOT.TFile(str(pending), "RECREATE", "", compression) as file:
        file.mkdir("trackingNtuple").cd()
        write_tree(events, types)


if __name__ == "__main__":
    run(main)
