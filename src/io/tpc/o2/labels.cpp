#include "io/tpc/o2/labels.hpp"

#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "io/tpc/o2/layout.hpp"

namespace driftline::io::root {
namespace {

/// An index of each item's first label follows, and then the labels. Unlike ROOT's numbers, these are little-endian.
struct FlatHeader {
  std::array<std::uint8_t, 3> version_and_sizes{1, sizeof(std::uint32_t), sizeof(tpc::Label)};
  std::uint8_t unused = 0;
  std::uint32_t items = 0;
  std::uint32_t labels = 0;
};

std::vector<char> joined_parts(StoredTree& tree, const std::string& branch, std::int64_t entry) {
  std::vector<char> flat;
  for (int part = 0; part < label_parts; ++part) {
    const StoredBytes stored = tree.read(require_branch(tree, {branch, label_part_name(part)}), entry);
    // The first byte only says whether an array follows.
    if (!stored.bytes.empty()) flat.insert(flat.end(), stored.bytes.begin() + 1, stored.bytes.end());
  }
  return flat;
}

template <class T>
std::vector<T> array_at(const std::vector<char>& flat, std::size_t byte, std::size_t count) {
  std::vector<T> values(count);
  std::copy_n(flat.data() + byte, count * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

template <class T>
void append_bytes(std::vector<char>& flat, std::span<const T> values) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  flat.insert(flat.end(), bytes, bytes + values.size_bytes());
}

}  // namespace

std::size_t label_bytes(std::size_t items, std::size_t labels) {
  return sizeof(FlatHeader) + items * sizeof(std::uint32_t) + labels * sizeof(tpc::Label);
}

tpc::LabelLists read_labels(StoredTree& tree, const std::string& branch, std::int64_t entry, std::size_t items) {
  const auto require = [&](bool sound, std::string_view cause) {
    if (!sound) throw InputError(std::format("the labels in {} {}", branch, cause));
  };
  const std::vector<char> flat = joined_parts(tree, branch, entry);
  if (flat.empty()) return {std::vector<std::int64_t>(items + 1), {}};
  require(flat.size() >= sizeof(FlatHeader), "end within their header");
  const FlatHeader header = array_at<FlatHeader>(flat, 0, 1).front();
  require(header.version_and_sizes == FlatHeader{}.version_and_sizes, "are not version 1 with 64 bits to a label");
  require(label_bytes(header.items, header.labels) <= flat.size(), "are fewer than their header states");
  require(header.items <= items, std::format("are for {} items, but there are {}", header.items, items));

  const auto firsts = array_at<std::uint32_t>(flat, sizeof(FlatHeader), header.items);
  tpc::LabelLists lists{{firsts.begin(), firsts.end()},
                        array_at<tpc::Label>(flat, label_bytes(header.items, 0), header.labels)};
  lists.offsets.resize(items + 1, header.labels);
  require(lists.offsets.front() == 0 && std::ranges::is_sorted(lists.offsets),
          "have an index that does not rise from 0");
  return lists;
}

std::vector<char> flat_labels(const tpc::LabelLists& labels) {
  const std::vector<std::uint32_t> firsts(labels.offsets.begin(), labels.offsets.end() - 1);
  const FlatHeader header{.items = static_cast<std::uint32_t>(firsts.size()),
                          .labels = static_cast<std::uint32_t>(labels.values.size())};
  std::vector<char> flat;
  flat.reserve(label_bytes(header.items, header.labels));
  append_bytes(flat, std::span(&header, 1));
  append_bytes(flat, std::span(firsts));
  append_bytes(flat, std::span(labels.values));
  return flat;
}

}  // namespace driftline::io::root
