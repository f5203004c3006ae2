#pragma once

#include <TFile.h>
#include <TTree.h>

#include <cstdint>
#include <optional>

// A ROOT file is a chain of records: a key, and then an object or a basket, as it is or in compressed blocks.

namespace driftline::io::root {

struct FileRange {
  std::int64_t position;
  std::int32_t bytes;
};

/// Whether a record's key and blocks agree on its size, packed and unpacked. ROOT allocates whatever the key claims.
/// A list of contents repeats the unpacked size, as `listed_bytes`.
bool sizes_agree(TFile& file, const FileRange& record, std::optional<std::int64_t> listed_bytes = {});

/// ROOT stores a basket that it cannot shrink as it is, without zlib's checksum. This writes a tree's last baskets, and
/// notes a digest of each such one in the tree.
void add_checksums(TTree& tree);
/// True also for a basket that has no digest.
bool matches_checksum(TTree& tree, const FileRange& basket);

}  // namespace driftline::io::root
