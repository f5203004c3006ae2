// TrackML's and ACTS's layout: a folder with the files eventNNNNNNNNN-KIND.csv of each event.
#include <format>
#include <map>
#include <regex>

#include "driftline/error.hpp"
#include "driftline/io/silicon/events.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

struct EventFileName {
  std::string stem;  ///< With its folder.
  std::string extension;
  std::optional<std::size_t> number;
};

std::optional<EventFileName> hits_name_of(const fs::path& path) {
  static const std::regex pattern(
      R"((.*?(?:event(\d{1,18}))?)-(?:hits|measurements)(\.(?:(?:csv|tsv|npy)(?:\.gz)?|parquet|root)))",
      std::regex::icase);
  const std::string name = path.filename().string();
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  return EventFileName{(path.parent_path() / parts.str(1)).string(), parts[3],
                       parts[2].matched ? std::optional<std::size_t>(std::stoull(parts[2])) : std::nullopt};
}

/// A broken link counts, so that it is reported and not passed over.
bool is_listed(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

std::optional<fs::path> file_of_kind(const std::string& stem, std::string_view kind, std::string_view preferred = "") {
  const auto with = [&](std::string_view extension) { return fs::path(std::format("{}-{}{}", stem, kind, extension)); };
  if (!preferred.empty() && is_listed(with(preferred))) return with(preferred);
  std::optional<fs::path> found;
  for (const char* extension : {".csv", ".csv.gz", ".tsv", ".tsv.gz", ".parquet", ".npy", ".npy.gz", ".root"}) {
    if (!is_listed(with(extension))) continue;
    if (found) {
      throw InputError(std::format("{} and {} are of the same event; keep one, or name the file of hits",
                                   found->string(), with(extension).string()));
    }
    found = with(extension);
  }
  return found;
}

/// Beside its measurements, ACTS's file of "hits" holds the simulated ones.
std::optional<fs::path> hits_with_stem(const std::string& stem) {
  const std::optional<fs::path> measurements = file_of_kind(stem, "measurements");
  return measurements ? measurements : file_of_kind(stem, "hits");
}

EventFiles with_companions(const fs::path& hits) {
  const std::optional<EventFileName> name = hits_name_of(hits);
  if (!name) return {hits};
  const auto beside = [&](std::string_view kind) { return file_of_kind(name->stem, kind, name->extension); };
  return {hits, name->number, beside("cells"), beside("truth"), beside("particles")};
}

std::vector<EventFiles> events_in_folder(const fs::path& folder) {
  std::map<std::pair<std::size_t, std::string>, fs::path> stems;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    // macOS leaves a hidden twin beside each file that it copies.
    if (entry.path().filename().string().starts_with('.')) continue;
    if (const auto name = hits_name_of(entry.path()); name && name->number)
      stems[{*name->number, name->stem}] = entry.path();
  }
  if (error) throw InputError(std::format("{}: {}", folder.string(), error.message()));
  if (stems.empty()) {
    throw InputError(folder.string() +
                     ": this folder has no files like event000000001-hits.csv or event000000001-measurements.csv");
  }
  std::vector<EventFiles> events;
  events.reserve(stems.size());
  for (const auto& [key, listed] : stems)
    events.push_back(with_companions(hits_with_stem(key.second).value_or(listed)));
  return events;
}

}  // namespace

std::vector<EventFiles> event_files(const fs::path& path) {
  std::error_code for_the_reader_to_meet;
  if (fs::is_directory(path, for_the_reader_to_meet)) return events_in_folder(path);
  return {with_companions(is_listed(path) ? path : hits_with_stem(path.string()).value_or(path))};
}

}  // namespace driftline::io
