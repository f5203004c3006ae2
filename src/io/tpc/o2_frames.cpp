#include <algorithm>
#include <format>
#include <utility>

#include "driftline/io/tpc/output.hpp"
#include "io/table/formats.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

std::vector<std::int64_t> chosen_entries(const Selection& selection, std::int64_t count) {
  std::vector<std::int64_t> entries;
  for (const auto& [first, end] : selection.within(count)) {
    for (std::size_t entry = first; entry < end; ++entry) entries.push_back(static_cast<std::int64_t>(entry));
  }
  return entries;
}

class SectorsOfO2 {
 public:
  SectorsOfO2(const std::filesystem::path& path, FrameOptions options)
      : reader_(root_format().open_o2_digits(path)), sectors_(reader_->sectors()), options_(std::move(options)) {
    if (reader_->entries() == 0 || sectors_.empty()) throw InputError("the tree o2sim has no entry with digits");
    entries_ = chosen_entries(options_.entries, reader_->entries());
    warnings_ = options_.sectors.check_among(std::vector<std::size_t>(sectors_.begin(), sectors_.end()));
    std::erase_if(sectors_, [&](int sector) { return !options_.sectors.contains(sector); });
  }

  std::optional<FramePart> operator()() {
    const std::size_t parts = entries_.size() * sectors_.size();
    if (next_ == parts) return std::nullopt;
    const std::int64_t entry = entries_[next_ / sectors_.size()];
    const std::size_t place = next_++ % sectors_.size();
    if (place == 0) latest_time_ = options_.latest_time && reader_->sectors().size() > 1 ? latest_time_of(entry) : 0;
    const auto digits = std::make_shared<tpc::Digits>(reader_->read(entry, sectors_[place]));
    if (!options_.labels) digits->labels = {};
    return FramePart{.digits = {.view = digits->view(), .owner = digits},
                     .entry = reader_->entries() > 1 ? std::optional(entry) : std::nullopt,
                     .ends_frame = place + 1 == sectors_.size(),
                     .latest_time = latest_time_,
                     .share_read = static_cast<double>(next_) / static_cast<double>(parts),
                     .place = std::format("entry {}, branch TPCDigit_{}", entry, sectors_[place]),
                     .warnings = std::exchange(warnings_, {})};
  }

 private:
  [[nodiscard]] int latest_time_of(std::int64_t entry) const {
    int latest = 0;
    for (const int sector : reader_->sectors()) {
      for (const int time : reader_->read(entry, sector).time) latest = std::max(latest, time);
    }
    return latest;
  }

  std::shared_ptr<O2DigitReader> reader_;
  std::vector<std::int64_t> entries_;
  std::vector<int> sectors_;
  FrameOptions options_;
  std::vector<std::string> warnings_;
  std::size_t next_ = 0;
  int latest_time_ = 0;
};

}  // namespace

PartReader read_o2_digits(const std::filesystem::path& path, const FrameOptions& options) {
  return SectorsOfO2(path, options);
}

bool read_native_clusters(const std::filesystem::path& path, const std::function<void(const Table&)>& take) {
  return read_chosen_native_clusters(path, {}, take);
}

bool read_chosen_native_clusters(const std::filesystem::path& path, const FrameOptions& options,
                                 const std::function<void(const Table&)>& take) {
  if (is_page_file(path) || holds_raw_frames(path) || options.raw_files.contains(path)) return false;
  if (format_of(path) != Format::root || root_format().o2_kind(path) != O2FileKind::clusters) return false;
  const auto reader = root_format().open_o2_clusters(path);
  if (reader->entries() == 0) take(cluster_table(tpc::PackedResult{}, false));
  std::set<std::size_t> sectors;
  for (const std::int64_t entry : chosen_entries(options.entries, reader->entries())) {
    tpc::PackedResult clusters{reader->read(entry)};
    for (const PackedRow& row : clusters.rows) sectors.insert(row.sector);
    std::erase_if(clusters.rows, [&](const PackedRow& row) { return !options.sectors.contains(row.sector); });
    take(with_entry_column(cluster_table(clusters, reader->has_labels()),
                           reader->entries() > 1 ? std::optional(entry) : std::nullopt));
  }
  // A sector without clusters is no cause for a warning.
  static_cast<void>(options.sectors.check_among(std::vector(sectors.begin(), sectors.end())));
  return true;
}

}  // namespace driftline::io
