#include "io/tpc/survey.hpp"

#include <algorithm>

#include "io/table/builder.hpp"

namespace driftline::io {
namespace {

template <class T>
std::size_t end_of_run(std::span<const T> values, std::size_t first) {
  // Each value against the next, which is one memcmp.
  if (std::equal(values.begin() + static_cast<std::ptrdiff_t>(first) + 1, values.end(), &values[first]))
    return values.size();
  const auto differs = [own = values[first]](T value) { return value != own; };
  return std::find_if(values.begin() + static_cast<std::ptrdiff_t>(first), values.end(), differs) - values.begin();
}

/// Row i of `keys` stands for the table's rows from start_of(i) up to start_of(i + 1). False if they are out of order.
template <class StartOf>
bool add_to(Survey& survey, Columns keys, StartOf start_of) {
  const auto sectors = keys.get_or_zeros<std::uint8_t>("sector");
  const auto times = keys.has("time") ? keys.get<std::int32_t>("time") : std::span<const std::int32_t>{};
  const std::vector<std::uint32_t> frame_of = survey.frames.of_rows(keys);
  std::vector<SectorRows>& found = survey.sectors;
  for (std::size_t row = 0, end = 0, frame_end = 0; row < sectors.size(); row = end) {
    if (row == frame_end) frame_end = frame_of.empty() ? sectors.size() : end_of_run(std::span(frame_of), row);
    end = end_of_run(sectors.first(frame_end), row);
    const std::pair own(frame_of.empty() ? 0 : frame_of[row], sectors[row]);
    const auto order =
        found.empty() ? std::strong_ordering::greater : own <=> std::pair(found.back().frame, found.back().sector);
    if (order < 0) return false;
    if (order > 0) found.push_back({own.first, own.second, start_of(row)});
    found.back().end = start_of(end);
    int& latest = survey.latest_times[own.first];
    if (!times.empty()) latest = std::max(latest, std::ranges::max(times.subspan(row, end - row)));
  }
  return true;
}

/// Rows with the same entry and sector.
struct KeyRun {
  std::int64_t first;
  std::int32_t entry;
  std::uint8_t sector;
  std::int32_t latest_time;
};

/// Throws InputError for all that is unusual.
std::vector<KeyRun> runs_between(const ParquetNumbers& numbers, const ColumnNames& keys, std::int64_t first,
                                 std::int64_t end) {
  constexpr std::int64_t batch = 1 << 14;
  const auto column = [&]<class T>(const char* plain, T) {
    const auto name = keys.find(plain);
    return [read = name == keys.end() ? nullptr : numbers.open<T>(name->second), values = std::vector<T>(batch)](
               std::int64_t from, std::int64_t count) mutable {
      if (read) read(from, std::span(values).first(count));
      return std::span<const T>(values).first(count);
    };
  };
  auto entry_column = column("entry", std::int32_t{});
  auto sector_column = column("sector", std::uint8_t{});
  auto time_column = column("time", std::int32_t{});
  const bool has_times = keys.contains("time");
  std::vector<KeyRun> runs;
  for (; first < end; first += batch) {
    const std::int64_t count = std::min(batch, end - first);
    const auto entries = entry_column(first, count);
    const auto sectors = sector_column(first, count);
    const auto times = time_column(first, count);
    for (std::size_t row = 0, stop = 0, entry_stop = 0; row < sectors.size(); row = stop) {
      if (row == entry_stop) entry_stop = end_of_run(entries, row);
      stop = end_of_run(sectors.first(entry_stop), row);
      if (entries[row] < 0 || std::ssize(runs) > batch) throw InputError("the keys are irregular");
      if (runs.empty() || runs.back().entry != entries[row] || runs.back().sector != sectors[row])
        runs.push_back({first + static_cast<std::int64_t>(row), entries[row], sectors[row], 0});
      int& latest = runs.back().latest_time;
      if (has_times) latest = std::max(latest, std::ranges::max(times.subspan(row, stop - row)));
    }
  }
  return runs;
}

std::optional<Survey> survey_of_numbers(const ParquetNumbers& numbers, const ColumnNames& keys,
                                        const Executor& executor) {
  const std::vector<std::int64_t>& ends = numbers.group_ends();
  std::vector<KeyRun> runs;
  executor.collect(ends.size(), 1, runs, [&](std::size_t group, std::size_t, std::vector<KeyRun>& to) {
    append(to, runs_between(numbers, keys, group == 0 ? 0 : ends[group - 1], ends[group]));
  });
  TableBuilder table;
  table.add("sector", runs, &KeyRun::sector).add("time", runs, &KeyRun::latest_time);
  if (keys.contains("entry")) table.add("entry", runs, &KeyRun::entry);
  Survey survey;
  const auto start_of = [&](std::size_t run) { return run < runs.size() ? runs[run].first : ends.back(); };
  return add_to(survey, Columns(table.table(), "digit"), start_of) ? std::optional(std::move(survey)) : std::nullopt;
}

}  // namespace

std::optional<Survey> survey_of(ColumnSource& source, const ParquetNumbers& numbers, const ColumnNames& keys,
                                const Executor& executor) {
  if (keys.size() == keys.count("time")) return Survey{.sectors = {{.end = source.rows()}}};
  try {
    if (!keys.contains("file")) return survey_of_numbers(numbers, keys, executor);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the slower way takes any type, and names a fault.
  }
  constexpr std::int64_t rows_per_step = 1 << 20;
  Survey survey;
  RowCursor cursor(source, keys);
  for (std::int64_t first = 0; first < source.rows(); first += rows_per_step) {
    const Columns columns(cursor.read(first, std::min(rows_per_step, source.rows() - first)), "digit");
    const auto start_of = [&](std::size_t row) { return first + static_cast<std::int64_t>(row); };
    if (!counting_from(first, [&] { return add_to(survey, columns, start_of); })) return std::nullopt;
  }
  return survey;
}

}  // namespace driftline::io
