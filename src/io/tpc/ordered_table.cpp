#include <arrow/array.h>
#include <arrow/table.h>

#include <algorithm>
#include <format>
#include <utility>

#include "io/table/formats.hpp"
#include "io/table/partition.hpp"
#include "io/tpc/digit_columns.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

using Streams = std::map<std::string, ColumnStream>;

constexpr std::int64_t rows_per_step = 1 << 20;

Table next_rows(const Streams& streams, std::int64_t rows) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, stream] : streams)
    fields.push_back(arrow::field(name, arrays.emplace_back(stream(rows))->type()));
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

std::string place_from(std::int64_t first) { return first == 0 ? "" : std::format("counting from digit {}", first); }

template <class Action>
auto counting_from(std::int64_t first, Action action) {
  return first == 0 ? action() : naming(place_from(first), action);
}

template <class T>
std::size_t end_of_run(std::span<const T> values, std::size_t first) {
  const auto differs = [own = values[first]](T value) { return value != own; };
  return std::find_if(values.begin() + static_cast<std::ptrdiff_t>(first), values.end(), differs) - values.begin();
}

/// The rows of one sector of one frame.
struct Stretch {
  std::uint32_t frame;
  std::uint8_t sector;
  std::int64_t first;
  std::int64_t end;
};

struct Survey {
  FrameNumbers frames;
  std::vector<Stretch> stretches;
  std::map<std::uint32_t, int> latest_times;  ///< By frame.

  /// Takes the rows from `first` on. False if they are out of order.
  bool add(Columns columns, std::int64_t first) {
    const auto sectors = columns.get_or_zeros<std::uint8_t>("sector");
    const auto times = columns.has("time") ? columns.get<std::int32_t>("time") : std::span<const std::int32_t>{};
    const std::vector<std::uint32_t> frame_of = frames.of_rows(columns);
    for (std::size_t row = 0, end = 0, frame_end = 0; row < sectors.size(); row = end) {
      if (row == frame_end) frame_end = frame_of.empty() ? sectors.size() : end_of_run(std::span(frame_of), row);
      end = end_of_run(sectors.first(frame_end), row);
      const std::pair own(frame_of.empty() ? 0 : frame_of[row], sectors[row]);
      const auto order = stretches.empty() ? std::strong_ordering::greater
                                           : own <=> std::pair(stretches.back().frame, stretches.back().sector);
      if (order < 0) return false;
      if (order > 0) stretches.push_back({own.first, own.second, first + static_cast<std::int64_t>(row)});
      stretches.back().end = first + static_cast<std::int64_t>(end);
      int& latest = latest_times[own.first];
      if (!times.empty()) latest = std::max(latest, std::ranges::max(times.subspan(row, end - row)));
    }
    return true;
  }

  [[nodiscard]] FrameId id_of(const Stretch& stretch) const {
    return frames.ids().empty() ? FrameId{} : frames.ids()[stretch.frame];
  }
};

struct OrderedTable {
  std::shared_ptr<ColumnSource> source;
  Streams columns;
  Survey survey;
  std::vector<std::string> warnings;
  std::size_t next = 0;

  std::optional<FramePart> operator()() {
    const std::vector<Stretch>& chosen = survey.stretches;
    if (next == chosen.size()) return std::nullopt;
    const Stretch& stretch = chosen[next];
    const std::int64_t rows = stretch.first - (next == 0 ? 0 : chosen[next - 1].end);
    ++next;
    for (const auto& [name, stream] : columns) stream.skip(rows, rows_per_step);
    const FrameId id = survey.id_of(stretch);
    return FramePart{.digits = counting_from(
                         stretch.first, [&] { return load_digits(next_rows(columns, stretch.end - stretch.first)); }),
                     .entry = id.entry,
                     .ends_frame = next == chosen.size() || chosen[next].frame != stretch.frame,
                     .latest_time = survey.latest_times[stretch.frame],
                     .share_read = static_cast<double>(stretch.end) / static_cast<double>(chosen.back().end),
                     .place = place_from(stretch.first),
                     .warnings = std::exchange(warnings, {}),
                     .file = id.file};
  }
};

}  // namespace

PartReader read_ordered_table(const std::filesystem::path& path, const FrameOptions& options) {
  if (!partition_of(path).empty()) return {};
  OrderedTable table{open_parquet(path)};
  Streams keys;
  std::set<std::string> seen;
  for (const std::string& name : table.source->names()) {
    const std::string plain = plain_name(name);
    if (!is_wanted(plain, digit_columns) || (plain == "labels" && !options.labels)) continue;
    if (!seen.insert(plain).second) return {};
    const bool names_frame = is_wanted(plain, frame_columns);
    if (names_frame || plain == "sector" || (plain == "time" && options.latest_time))
      keys[plain] = table.source->open(name);
    if (!names_frame) table.columns[plain] = table.source->open(name);
  }
  if (!seen.contains("time") || !seen.contains("charge") || keys.size() == keys.count("time")) return {};

  Survey& survey = table.survey;
  const std::int64_t rows = table.source->rows();
  for (std::int64_t first = 0; first < rows; first += rows_per_step) {
    const Columns columns(next_rows(keys, std::min(rows_per_step, rows - first)), "digit");
    if (!counting_from(first, [&] { return survey.add(columns, first); })) return {};
  }
  if (survey.stretches.size() < 2 || std::ssize(survey.frames.ids()) == rows) return {};

  std::erase_if(survey.stretches, [&](const Stretch& stretch) { return !is_chosen(survey.id_of(stretch), options); });
  std::set<std::size_t> sectors;
  for (const Stretch& stretch : survey.stretches) sectors.insert(stretch.sector);
  table.warnings = check_selection(options, survey.frames.ids(), sectors);
  std::erase_if(survey.stretches, [&](const Stretch& stretch) { return !options.sectors.contains(stretch.sector); });
  return table;
}

}  // namespace driftline::io
