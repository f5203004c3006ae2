#include <algorithm>
#include <cstring>
#include <format>
#include <numeric>
#include <utility>

#include "driftline/error.hpp"
#include "io/tpc/o2/labels.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

/// ROOT puts a byte count, a version and the number of elements before a vector's.
constexpr std::size_t vector_header_bytes = 10;

void append_rows(std::span<const char> buffer, std::vector<PackedRow>& rows) {
  if (buffer.empty()) return;
  ClusterCounts counts;
  const auto take = [&](std::size_t bytes) {
    if (bytes > buffer.size()) throw InputError("the buffer is shorter than its counts of clusters require");
    return std::exchange(buffer, buffer.subspan(bytes)).first(bytes);
  };
  std::memcpy(&counts, take(sizeof counts).data(), sizeof counts);
  for (int sector = 0; sector < o2_sectors; ++sector) {
    if (std::ranges::max(counts[sector]) == 0) continue;
    if (!rows.empty() && std::cmp_greater_equal(rows.back().sector, sector)) {
      throw InputError(std::format("it has clusters of sector {}, which belong in an earlier branch", sector));
    }
    for (int row = 0; row < o2_rows; ++row) {
      const auto bytes = take(counts[sector][row] * sizeof(tpc::PackedCluster));
      std::vector<tpc::PackedCluster> clusters(counts[sector][row]);
      std::ranges::copy(bytes, reinterpret_cast<char*>(clusters.data()));
      rows.push_back({static_cast<std::uint8_t>(sector), static_cast<std::uint16_t>(row), std::move(clusters)});
    }
  }
  if (!buffer.empty()) throw InputError("the buffer is longer than its counts of clusters require");
}

/// The branch has one list for each cluster of `rows`.
void add_labels(StoredTree& tree, const std::string& branch, std::int64_t entry, std::span<PackedRow> rows) {
  const std::size_t clusters = std::transform_reduce(rows.begin(), rows.end(), std::size_t{0}, std::plus{},
                                                     [](const PackedRow& row) { return row.clusters.size(); });
  const tpc::LabelLists all = read_labels(tree, branch, entry, clusters);
  std::size_t first = 0;
  for (PackedRow& row : rows) {
    const auto offsets = std::span(all.offsets).subspan(first, row.clusters.size() + 1);
    for (const std::int64_t offset : offsets) row.labels.offsets.push_back(offset - offsets.front());
    row.labels.values.assign(all.values.begin() + offsets.front(), all.values.begin() + offsets.back());
    first += row.clusters.size();
  }
}

class ClusterReader final : public O2ClusterReader {
 public:
  explicit ClusterReader(std::unique_ptr<StoredTree> tree) : tree_(std::move(tree)) {
    for (int sector = 0; sector < o2_sectors; ++sector) {
      if (tree_->has({cluster_branch + sector_suffix(sector)})) suffixes_.push_back(sector_suffix(sector));
    }
    if (suffixes_.empty()) suffixes_.emplace_back();
    for (const std::string& suffix : suffixes_) {
      const BranchName name = require_branch(*tree_, {cluster_branch + suffix});
      if (tree_->type_of(name) != "vector<char>") {
        throw InputError(std::format("the branch {} must hold vector<char>", name.branch));
      }
      has_labels_ = has_labels_ || tree_->has({cluster_label_branch + suffix});
    }
  }

  [[nodiscard]] std::int64_t entries() const override { return tree_->entries(); }
  [[nodiscard]] bool has_labels() const override { return has_labels_; }

  std::vector<PackedRow> read(std::int64_t entry) override {
    std::vector<PackedRow> rows;
    for (const std::string& suffix : suffixes_) {
      naming(std::format("entry {} of {}{}", entry, cluster_branch, suffix), [&] {
        const std::size_t first = rows.size();
        const StoredBytes stored = tree_->read({cluster_branch + suffix}, entry);
        if (stored.bytes.size() < vector_header_bytes) throw InputError("it holds no vector");
        append_rows(stored.bytes.subspan(vector_header_bytes), rows);
        if (has_labels_) add_labels(*tree_, cluster_label_branch + suffix, entry, std::span(rows).subspan(first));
      });
    }
    return rows;
  }

 private:
  std::unique_ptr<StoredTree> tree_;
  std::vector<std::string> suffixes_;
  bool has_labels_ = false;
};

}  // namespace

std::unique_ptr<O2ClusterReader> o2_cluster_reader(std::unique_ptr<StoredTree> tree) {
  return std::make_unique<ClusterReader>(std::move(tree));
}

}  // namespace driftline::io::root
