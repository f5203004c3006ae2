#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>

#include <cstring>
#include <format>
#include <utility>

#include "driftline/io/table.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/tpc/o2/labels.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

/// What the branches for a whole frame, or for one sector, will write next.
class NextEntry {
 public:
  NextEntry(const std::string& suffix, const O2ClusterOptions& options)
      : branch_(cluster_branch + suffix), max_object_bytes_(options.max_object_bytes), has_labels_(options.labels) {}

  void add(const PackedRow& row) {
    const std::span clusters(row.clusters);
    if (buffer_.size() + clusters.size_bytes() > max_object_bytes_) {
      refuse_size(std::format("{} clusters", (max_object_bytes_ - sizeof(ClusterCounts)) / sizeof(tpc::PackedCluster)));
    }
    counts_[row.sector][row.row] = static_cast<std::uint32_t>(clusters.size());
    const auto* bytes = reinterpret_cast<const char*>(clusters.data());
    buffer_.insert(buffer_.end(), bytes, bytes + clusters.size_bytes());
    if (!has_labels_ || clusters.empty()) return;

    if (row.labels.offsets.size() != clusters.size() + 1) throw InputError("the clusters need a list of labels each");
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      labels_.values.insert(labels_.values.end(), row.labels[cluster].begin(), row.labels[cluster].end());
      labels_.offsets.push_back(std::ssize(labels_.values));
    }
    if (label_bytes(labels_.offsets.size() - 1, labels_.values.size()) > label_parts * max_object_bytes_) {
      refuse_size(std::format("{} bytes of labels", label_parts * max_object_bytes_));
    }
  }

  void move_into(ClusterTree& tree, std::size_t set) {
    std::memcpy(buffer_.data(), &counts_, sizeof counts_);
    tree.fill(set, std::exchange(buffer_, std::vector<char>(sizeof counts_)),
              has_labels_ ? flat_labels(labels_) : std::vector<char>());
    counts_ = {};
    labels_ = {{0}, {}};
  }

 private:
  [[noreturn]] void refuse_size(const std::string& limit) const {
    throw InputError(
        std::format("ROOT's limit on an object's size allows {} in an entry of {}; write a branch per "
                    "sector, shorter frames or Parquet",
                    limit, branch_));
  }

  std::string branch_;
  std::size_t max_object_bytes_;
  bool has_labels_;
  ClusterCounts counts_{};
  std::vector<char> buffer_ = std::vector<char>(sizeof counts_);
  tpc::LabelLists labels_{{0}, {}};
};

ClusterTree::Layout cluster_layout(const O2ClusterOptions& options) {
  const Table provenance =
      with_provenance(checked(arrow::Table::MakeEmpty(arrow::schema(arrow::FieldVector{}))), options.settings);
  ClusterTree::Layout layout{{}, options.labels, provenance->schema()->metadata()->sorted_pairs()};
  for (int sector = 0; sector < o2_sectors && options.branch_per_sector; ++sector)
    layout.suffixes.push_back(sector_suffix(sector));
  if (layout.suffixes.empty()) layout.suffixes.emplace_back();
  return layout;
}

class ClusterWriter final : public O2ClusterWriter {
 public:
  ClusterWriter(const std::filesystem::path& path, const O2ClusterOptions& options, const CreateClusterTree& create)
      : pending_(path) {
    const ClusterTree::Layout layout = cluster_layout(options);
    for (const std::string& suffix : layout.suffixes) branches_.emplace_back(suffix, options);
    tree_ = create(pending_.path(), layout);
  }

  void append(std::span<const PackedRow> rows) override {
    for (const PackedRow& row : rows) {
      naming(std::format("sector {}, row {}", row.sector, row.row), [&] {
        if (row.sector >= o2_sectors || row.row >= o2_rows) throw InputError("O2's files have 36 sectors of 152 rows");
        const int place = row.sector * o2_rows + row.row;
        if (place < next_row_) throw InputError("the rows of an entry must ascend by sector and row");
        next_row_ = place + 1;
        fill_before(std::min<std::size_t>(row.sector, branches_.size() - 1));
        branches_[filled_].add(row);
      });
    }
  }

  void end_entry() override {
    fill_before(branches_.size());
    tree_->end_entry();
    filled_ = 0;
    next_row_ = 0;
  }

  void commit() override {
    if (next_row_ != 0) throw std::logic_error("commit() came before end_entry()");
    tree_->close();
    pending_.commit();
  }

 private:
  void fill_before(std::size_t end) {
    for (; filled_ < end; ++filled_) branches_[filled_].move_into(*tree_, filled_);
  }

  PendingFile pending_;
  std::vector<NextEntry> branches_;
  std::unique_ptr<ClusterTree> tree_;
  std::size_t filled_ = 0;
  int next_row_ = 0;
};

}  // namespace

std::unique_ptr<O2ClusterWriter> o2_cluster_writer(const std::filesystem::path& path, const O2ClusterOptions& options,
                                                   const CreateClusterTree& create) {
  return std::make_unique<ClusterWriter>(path, options, create);
}

}  // namespace driftline::io::root
