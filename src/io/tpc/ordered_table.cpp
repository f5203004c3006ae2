#include <algorithm>
#include <utility>

#include "io/table/formats.hpp"
#include "io/table/partition.hpp"
#include "io/tpc/digit_columns.hpp"
#include "io/tpc/digit_feed.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

struct OrderedTable {
  std::shared_ptr<DigitFile> file;
  Survey survey;
  bool feeds;
  std::vector<std::string> warnings;
  std::size_t next = 0;

  std::optional<FramePart> operator()() {
    const std::vector<SectorRows>& chosen = survey.sectors;
    if (next == chosen.size()) return std::nullopt;
    const SectorRows& rows = chosen[next++];
    const FrameId id = survey.id_of(rows);
    FramePart part{.entry = id.entry,
                   .ends_frame = next == chosen.size() || chosen[next].frame != rows.frame,
                   .latest_time = survey.latest_times[rows.frame],
                   .share_read = static_cast<double>(rows.end) / static_cast<double>(chosen.back().end),
                   .place = place_from(rows.first),
                   .warnings = std::exchange(warnings, {}),
                   .file = id.file,
                   // The last feed takes the file's buffers with it, before its clusters are written.
                   .feed = feed_of_digits(next == chosen.size() ? std::move(file) : file, rows)};
    if (!feeds) std::exchange(part.feed, {})->load(part);
    return part;
  }
};

}  // namespace

PartReader read_ordered_table(const std::filesystem::path& path, const FrameOptions& options) {
  if (!partition_of(path).empty()) return {};
  const auto file = std::make_shared<DigitFile>(path, options.threads);
  ColumnNames keys;
  std::set<std::string> seen;
  for (const std::string& name : file->source->names()) {
    const std::string plain = plain_name(name);
    if (!is_wanted(plain, digit_columns) || (plain == "labels" && !options.labels)) continue;
    if (!seen.insert(plain).second) return {};
    const bool names_frame = is_wanted(plain, frame_columns);
    if (names_frame || plain == "sector" || (plain == "time" && options.latest_time)) keys[plain] = name;
    if (!names_frame) file->names[plain] = name;
  }
  const std::int64_t rows = file->source->rows();
  const std::vector<std::int64_t>& group_ends = file->numbers.group_ends();
  const auto is_missing = [&](const WantedColumn& column) {
    return column.required && !seen.contains(std::string(column.name));
  };
  if (std::ranges::any_of(digit_columns, is_missing) || group_ends.empty() || group_ends.back() != rows) return {};

  std::optional<Survey> survey = survey_of(*file->source, file->numbers, keys, file->executor);
  if (!survey || rows == 0 || std::ssize(survey->frames.ids()) == rows) return {};
  const auto is_too_long = [](const SectorRows& own) { return std::cmp_greater(own.end - own.first, tpc::max_digits); };
  if (survey->sectors.size() == 1 && (!options.feeds || is_too_long(survey->sectors.front()))) return {};

  std::erase_if(survey->sectors, [&](const SectorRows& own) { return !is_chosen(survey->id_of(own), options); });
  std::set<std::size_t> sectors;
  for (const SectorRows& own : survey->sectors) sectors.insert(own.sector);
  std::vector<std::string> warnings = check_selection(options, survey->frames.ids(), sectors);
  std::erase_if(survey->sectors, [&](const SectorRows& own) { return !options.sectors.contains(own.sector); });
  return OrderedTable{file, std::move(*survey), options.feeds, std::move(warnings)};
}

}  // namespace driftline::io
