#include "driftline/jobs/tpc/writers.hpp"

#include <utility>

#include "driftline/io/tpc/channel_map.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::jobs {
namespace {

tpc::raw::Encoder encoder_for(const tpc::raw::Encoding& encoding, const std::optional<io::TableSource>& source) {
  if (!source) return tpc::raw::Encoder(encoding);
  const tpc::raw::ChannelMap map = io::load_channel_map(*source);
  return tpc::raw::Encoder(encoding, &map);
}

}  // namespace

ClusterWriter::ClusterWriter(std::filesystem::path path, bool branch_per_sector, int threads)
    : path_(std::move(path)),
      is_root_(path_ != "-" && naming(path_.string(), [&] { return io::format_of(path_); }) == io::Format::root),
      branch_per_sector_(branch_per_sector),
      table_(path_) {
  table_.pack_numbers(threads);
}

ClusterWriter::~ClusterWriter() = default;

void ClusterWriter::append(const FoundClusters& found, const std::optional<std::filesystem::path>& file) {
  const bool is_native = is_root_ && found.has_pads_of_alice;
  if (is_native ? has_table_ : o2_ != nullptr)
    throw InputError(path_.string() +
                     ": only some inputs have ALICE's pad plane, and one ROOT file cannot hold both kinds");
  if (!is_native) {
    has_table_ = true;
    table_.append(file ? io::with_file_column(found.table(), *file) : found.table());
    return;
  }
  if (found.extra_columns.scores)
    throw InputError(path_.string() + ": O2's file of clusters has no place for class_scores; choose another format");
  io::writing(path_, [&] {
    if (!o2_) o2_ = io::root_format().create_o2_clusters(path_, {found.has_labels, branch_per_sector_, found.settings});
    o2_->append(std::get<tpc::PackedResult>(found.result).rows);
    if (found.ends_frame) o2_->end_entry();
  });
  renumbers_entries_ = renumbers_entries_ || (!file && found.entry.value_or(entries_) != entries_);
  if (found.ends_frame) ++entries_;
}

void ClusterWriter::append_table(const io::Table& clusters, const std::optional<std::filesystem::path>& file) {
  if (!file) table_.settle_columns();
  table_.append(file ? io::with_file_column(clusters, *file) : clusters);
}

void ClusterWriter::commit() {
  if (o2_) {
    io::writing(path_, [&] { o2_->commit(); });
  } else {
    table_.commit();
  }
}

std::vector<std::string> ClusterWriter::warnings() const {
  std::vector<std::string> lines;
  if (branch_per_sector_ && !o2_)
    lines.emplace_back("--branch-per-sector is idle, since the output is not O2's ROOT file");
  if (renumbers_entries_)
    lines.emplace_back("O2's ROOT file numbers its entries from 0; a table would keep the input's numbers");
  return lines;
}

struct PageWriter::File {
  explicit File(const std::filesystem::path& path) : pending(path), stream(pending.open()) {}

  io::PendingFile pending;
  io::OutputStream stream;
};

PageWriter::PageWriter(std::filesystem::path path, const tpc::raw::Encoding& encoding,
                       const std::optional<io::TableSource>& map)
    : path_(std::move(path)), encoder_(encoder_for(encoding, map)) {
  io::writing(path_, [&] { file_ = std::make_unique<File>(path_); });
}

PageWriter::~PageWriter() = default;

void PageWriter::append(const tpc::DigitView& digits) {
  const std::vector<std::uint8_t> pages = encoder_.encode(digits);
  if (!pages.empty()) io::writing(path_, [&] { io::checked(file_->stream->Write(pages.data(), std::ssize(pages))); });
}

void PageWriter::commit() {
  io::writing(path_, [&] {
    io::checked(file_->stream->Close());
    file_->pending.commit();
  });
}

}  // namespace driftline::jobs
