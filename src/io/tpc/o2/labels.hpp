#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "driftline/tpc/digits.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {

/// One list for each of `items`. Like O2, this takes a buffer that indexes fewer: the last items then have no labels.
tpc::LabelLists read_labels(StoredTree& tree, const std::string& branch, std::int64_t entry, std::size_t items);

/// O2's flat buffer, and its size.
std::vector<char> flat_labels(const tpc::LabelLists& labels);
std::size_t label_bytes(std::size_t items, std::size_t labels);

}  // namespace driftline::io::root
