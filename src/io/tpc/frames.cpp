#include "driftline/io/tpc/frames.hpp"

#include <arrow/table.h>

#include <algorithm>
#include <format>
#include <utility>

#include "driftline/io/tpc/output.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"
#include "io/tpc/digit_columns.hpp"
#include "io/tpc/page_reader.hpp"

namespace driftline::io {
namespace {

/// A Parquet file whose sectors follow each other in ascending order.
class SectorsOfTable {
 public:
  /// Nothing for a file in another order, or one that only the reader of whole tables can make sense of.
  static std::optional<SectorsOfTable> open(const std::filesystem::path& path, const FrameOptions& options) {
    SectorsOfTable reader;
    reader.source_ = open_parquet(path);
    for (const std::string& name : reader.source_->names()) {
      const std::string plain = plain_name(name);
      if (std::ranges::count(digit_columns, plain, &WantedColumn::name) == 0) continue;
      if (!reader.names_.emplace(plain, name).second) return std::nullopt;
    }
    if (!options.labels) reader.names_.erase("labels");
    if (!reader.names_.contains("sector") || !reader.names_.contains("time") || !reader.names_.contains("charge"))
      return std::nullopt;
    if (!reader.survey(options.latest_time) || reader.ends_.size() < 2) return std::nullopt;
    for (const auto& [plain, name] : reader.names_) reader.columns_[plain] = reader.source_->open(name);
    return reader;
  }

  std::optional<FramePart> operator()() {
    if (next_ == ends_.size()) return std::nullopt;
    const std::int64_t first = next_ == 0 ? 0 : ends_[next_ - 1];
    const std::int64_t end = ends_[next_++];
    const std::string place = place_of(first);
    return FramePart{.digits = at(place, [&] { return load_digits(take(columns_, end - first)); }),
                     .ends_frame = next_ == ends_.size(),
                     .latest_time = latest_time_,
                     .share_read = static_cast<double>(end) / static_cast<double>(ends_.back()),
                     .place = place};
  }

 private:
  using Streams = std::map<std::string, ColumnStream>;

  static std::string place_of(std::int64_t first) {
    return first == 0 ? "" : std::format("counting from digit {}", first);
  }
  template <class Action>
  static std::invoke_result_t<Action> at(const std::string& place, Action action) {
    return place.empty() ? action() : naming(place, action);
  }

  static Table take(const Streams& streams, std::int64_t rows) {
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const auto& [name, stream] : streams)
      fields.push_back(arrow::field(name, arrays.emplace_back(stream(rows))->type()));
    return arrow::Table::Make(arrow::schema(fields), arrays);
  }

  /// Finds where the sectors end. False if they do not ascend.
  bool survey(bool with_times) {
    constexpr std::int64_t batch = 1 << 20;
    Streams streams{{"sector", source_->open(names_.at("sector"))}};
    if (with_times) streams["time"] = source_->open(names_.at("time"));
    std::optional<std::uint8_t> current;
    for (std::int64_t first = 0; first < source_->rows(); first += batch) {
      Columns columns(take(streams, std::min(batch, source_->rows() - first)), "digit");
      const auto sectors = at(place_of(first), [&] { return columns.get<std::uint8_t>("sector"); });
      if (!std::ranges::is_sorted(sectors) || sectors.front() < current.value_or(0)) return false;
      for (auto run = sectors.begin(); run != sectors.end();) {
        if (std::exchange(current, *run) != *run) ends_.push_back(0);
        run = std::upper_bound(run, sectors.end(), *run);
        ends_.back() = first + (run - sectors.begin());
      }
      if (!with_times) continue;
      const auto times = at(place_of(first), [&] { return columns.get<std::int32_t>("time"); });
      latest_time_ = std::max(latest_time_, std::ranges::max(times));
    }
    return true;
  }

  std::shared_ptr<ColumnSource> source_;
  std::map<std::string, std::string> names_;  ///< As the file spells them.
  Streams columns_;
  std::vector<std::int64_t> ends_;
  std::size_t next_ = 0;
  int latest_time_ = 0;
};

class SectorsOfO2 {
 public:
  SectorsOfO2(const std::filesystem::path& path, FrameOptions options)
      : reader_(root_format().open_o2_digits(path)), sectors_(reader_->sectors()), options_(std::move(options)) {
    if (reader_->entries() == 0 || sectors_.empty()) throw InputError("the tree o2sim has no entry with digits");
  }

  std::optional<FramePart> operator()() {
    const std::int64_t entry = next_ / std::ssize(sectors_);
    const std::int64_t place = next_ % std::ssize(sectors_);
    if (entry == reader_->entries()) return std::nullopt;
    if (place == 0) latest_time_ = options_.latest_time && sectors_.size() > 1 ? latest_time_of(entry) : 0;
    const auto digits = std::make_shared<tpc::Digits>(reader_->read(entry, sectors_[place]));
    if (!options_.labels) digits->labels = {};
    ++next_;
    return FramePart{
        .digits = {.view = digits->view(), .owner = digits},
        .entry = reader_->entries() > 1 ? std::optional(entry) : std::nullopt,
        .ends_frame = place + 1 == std::ssize(sectors_),
        .latest_time = latest_time_,
        .share_read = static_cast<double>(next_) / static_cast<double>(reader_->entries() * std::ssize(sectors_)),
        .place = std::format("entry {}, branch TPCDigit_{}", entry, sectors_[place])};
  }

 private:
  [[nodiscard]] int latest_time_of(std::int64_t entry) const {
    int latest = 0;
    for (const int sector : sectors_) {
      for (const int time : reader_->read(entry, sector).time) latest = std::max(latest, time);
    }
    return latest;
  }

  std::shared_ptr<O2DigitReader> reader_;
  std::vector<int> sectors_;
  FrameOptions options_;
  std::int64_t next_ = 0;
  int latest_time_ = 0;
};

FramePart whole_frame(LoadedDigits digits, const FrameOptions& options) {
  if (!options.labels) digits.view.label_offsets = {};
  return {.digits = std::move(digits)};
}

}  // namespace

PartReader read_in_parts(const std::filesystem::path& path, const FrameOptions& options) {
  if (is_page_file(path)) return read_page_file(path, options);
  const Format format = format_of(path);
  if (format == Format::root && root_format().o2_kind(path) == O2FileKind::digits) return SectorsOfO2(path, options);
  if (format == Format::parquet && !options.whole) {
    if (auto sectors = SectorsOfTable::open(path, options)) return *std::move(sectors);
  }
  return [path, options, done = false]() mutable -> std::optional<FramePart> {
    if (std::exchange(done, true)) return std::nullopt;
    return whole_frame(read_whole_digit_file(path, options.axes), options);
  };
}

std::vector<std::string> for_each_part(const DigitSource& source, const FrameOptions& options,
                                       const std::function<void(const FramePart&)>& take) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  if (path == nullptr) {
    take(whole_frame(load_digits(source, options.axes), options));
    return {};
  }
  std::vector<std::string> warnings;
  naming(path->string(), [&] {
    const PartReader read = read_in_parts(*path, options);
    while (const auto part = read()) {
      std::ranges::copy(part->warnings, std::back_inserter(warnings));
      take(*part);
    }
  });
  return warnings;
}

bool read_native_clusters(const std::filesystem::path& path, const std::function<void(const Table&)>& take) {
  if (is_page_file(path) || format_of(path) != Format::root || root_format().o2_kind(path) != O2FileKind::clusters)
    return false;
  const auto reader = root_format().open_o2_clusters(path);
  if (reader->entries() == 0) take(cluster_table(tpc::PackedResult{}, false));
  for (std::int64_t entry = 0; entry < reader->entries(); ++entry) {
    take(with_entry_column(cluster_table(tpc::PackedResult{reader->read(entry)}, reader->has_labels()),
                           reader->entries() > 1 ? std::optional(entry) : std::nullopt));
  }
  return true;
}

}  // namespace driftline::io
