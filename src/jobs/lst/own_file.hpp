#pragma once

#include <algorithm>
#include <filesystem>
#include <format>
#include <set>
#include <string>
#include <vector>

#include "driftline/error.hpp"
#include "io/table/columns.hpp"

namespace driftline::jobs {

/// Which candidates are those of the events in the file `events`. Each file numbers its events from 0, so of several
/// files exactly one must be that file, or failing that have its name.
inline std::vector<bool> rows_of_file(io::Columns& candidates, const std::filesystem::path& events) {
  const auto entries = candidates.get_or_zeros<std::int32_t>("entry");
  if (std::ranges::adjacent_find(entries, std::not_equal_to()) != entries.end())
    throw InputError("by its column entry it holds several sets of candidates; only one is taken here");
  std::vector<bool> is_own(candidates.size(), true);
  if (!candidates.has("file")) return is_own;
  const std::vector<std::string> files = candidates.get_text("file");
  const std::set<std::string> names(files.begin(), files.end());
  if (names.size() < 2) return is_own;
  std::set<std::string> same;
  std::set<std::string> namesakes;
  for (const std::string& name : names) {
    std::error_code absent;
    if (std::filesystem::equivalent(name, events, absent)) same.insert(name);
    if (std::filesystem::path(name).filename() == events.filename()) namesakes.insert(name);
  }
  const std::set<std::string>& own = same.empty() ? namesakes : same;
  if (own.size() != 1) {
    throw InputError(
        std::format("by its column file it holds the candidates of {} files, such as {}, and which are those "
                    "of these events is not clear",
                    names.size(), *names.begin()));
  }
  for (std::size_t row = 0; row < files.size(); ++row) is_own[row] = own.contains(files[row]);
  return is_own;
}

}  // namespace driftline::jobs
