#include <TNamed.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>

#include <cstring>
#include <deque>
#include <format>

#include "io/file/arrow_status.hpp"
#include "io/table/root/session.hpp"
#include "io/tpc/o2/files.hpp"
#include "io/tpc/o2/labels.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

/// The branches for a whole frame, or for one sector, and the entry that they will write next.
class ClusterBranches {
 public:
  ClusterBranches(TTree& tree, const std::string& suffix, const O2ClusterOptions& options)
      : max_object_bytes_(options.max_object_bytes) {
    const std::string name = cluster_branch + suffix;
    size_branch_ = tree.Branch((name + "Size").c_str(), &size_);
    buffer_branch_ = tree.Branch(name.c_str(), &buffer_);
    require_no_error<std::runtime_error>(size_branch_ != nullptr && buffer_branch_ != nullptr);
    if (options.labels) label_branch_.emplace(tree, cluster_label_branch + suffix);
  }

  void add(const PackedRow& row) {
    const std::span clusters(row.clusters);
    if (buffer_.size() + clusters.size_bytes() > max_object_bytes_) {
      refuse_size(std::format("{} clusters", (max_object_bytes_ - sizeof(ClusterCounts)) / sizeof(tpc::PackedCluster)));
    }
    counts_[row.sector][row.row] = static_cast<std::uint32_t>(clusters.size());
    const auto* bytes = reinterpret_cast<const char*>(clusters.data());
    buffer_.insert(buffer_.end(), bytes, bytes + clusters.size_bytes());
    if (!label_branch_ || clusters.empty()) return;

    if (row.labels.offsets.size() != clusters.size() + 1) throw InputError("the clusters need a list of labels each");
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      labels_.values.insert(labels_.values.end(), row.labels[cluster].begin(), row.labels[cluster].end());
      labels_.offsets.push_back(std::ssize(labels_.values));
    }
    if (label_bytes(labels_.offsets.size() - 1, labels_.values.size()) > label_parts * max_object_bytes_) {
      refuse_size(std::format("{} bytes of labels", label_parts * max_object_bytes_));
    }
  }

  void fill() {
    std::memcpy(buffer_.data(), &counts_, sizeof counts_);
    size_ = static_cast<std::uint32_t>(buffer_.size());
    fill_and_flush(*size_branch_);
    fill_and_flush(*buffer_branch_);
    if (label_branch_) label_branch_->fill(labels_);
    counts_ = {};
    buffer_ = std::vector<char>(sizeof counts_);
    labels_ = {{0}, {}};
  }

 private:
  [[noreturn]] void refuse_size(const std::string& limit) const {
    throw InputError(
        std::format("ROOT's limit on an object's size allows {} in an entry of {}; write a branch per "
                    "sector, shorter frames or Parquet",
                    limit, buffer_branch_->GetName()));
  }

  std::size_t max_object_bytes_;
  ClusterCounts counts_{};
  std::vector<char> buffer_ = std::vector<char>(sizeof counts_);
  std::uint32_t size_ = 0;
  tpc::LabelLists labels_{{0}, {}};
  TBranch* size_branch_;
  TBranch* buffer_branch_;
  std::optional<LabelBranch> label_branch_;
};

class ClusterWriter final : public O2ClusterWriter {
 public:
  ClusterWriter(const std::filesystem::path& path, const O2ClusterOptions& options)
      : pending_(path), file_(open_for_writing(pending_.path())), tree_(new TTree(cluster_tree, "", 99, file_.get())) {
    if (options.branch_per_sector) {
      for (int sector = 0; sector < o2_sectors; ++sector)
        branches_.emplace_back(*tree_, sector_suffix(sector), options);
    } else {
      branches_.emplace_back(*tree_, "", options);
    }
    const Table provenance =
        with_provenance(checked(arrow::Table::MakeEmpty(arrow::schema(arrow::FieldVector{}))), options.settings);
    write_notes(*provenance->schema()->metadata());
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
    tree_->SetEntries(tree_->GetEntries() + 1);
    filled_ = 0;
    next_row_ = 0;
  }

  void commit() override {
    if (next_row_ != 0) throw std::logic_error("commit() came before end_entry()");
    finish_writing(*file_, *tree_);
    pending_.commit();
  }

 private:
  void write_notes(const arrow::KeyValueMetadata& notes) {
    for (std::int64_t i = 0; i < notes.size(); ++i) {
      const TNamed note(notes.key(i).c_str(), notes.value(i).c_str());
      file_->WriteTObject(&note);
    }
  }

  void fill_before(std::size_t end) {
    for (; filled_ < end; ++filled_) branches_[filled_].fill();
  }

  PendingFile pending_;
  std::deque<ClusterBranches> branches_;  ///< The tree keeps their addresses, so they never move and must outlive it.
  std::unique_ptr<TFile> file_;
  TTree* tree_;  ///< The file owns it.
  std::size_t filled_ = 0;
  int next_row_ = 0;
};

}  // namespace

std::unique_ptr<O2ClusterWriter> create_o2_clusters(const std::filesystem::path& path,
                                                    const O2ClusterOptions& options) {
  return std::make_unique<ClusterWriter>(path, options);
}

}  // namespace driftline::io::root
