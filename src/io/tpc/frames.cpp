#include "driftline/io/tpc/frames.hpp"

#include <algorithm>
#include <utility>

#include "io/table/formats.hpp"
#include "io/tpc/page_reader.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

PartReader with_warning(PartReader read, std::string warning) {
  return [read = std::move(read), warning = std::move(warning)]() mutable {
    std::optional<FramePart> part = read();
    if (part && !warning.empty()) part->warnings.push_back(std::exchange(warning, {}));
    return part;
  };
}

PartReader reader_for(const std::filesystem::path& path, const FrameOptions& options) {
  if (is_page_file(path)) {
    if (options.pages.orbits_per_frame == 0) return read_page_file(path, options);
    return with_warning(read_page_file(path, options), "setting orbits_per_frame is idle: a .zs file is one frame");
  }
  if (holds_raw_frames(path) || options.raw_files.contains(path)) return read_raw_frames(path, options);
  const Format format = format_of(path);
  if (format == Format::root && root_format().o2_kind(path) == O2FileKind::digits) return read_o2_digits(path, options);
  if (format == Format::parquet && !options.whole) {
    if (PartReader sectors = read_ordered_table(path, options)) return sectors;
  }
  return read_whole_table(path, options);
}

PartReader noting_idle_axes(PartReader read, const FrameOptions& options) {
  if (options.axes.empty()) return read;
  return [read = std::move(read), is_first = true]() mutable {
    std::optional<FramePart> part = read();
    if (part && std::exchange(is_first, false) && !part->digits.geometry)
      part->warnings.emplace_back("the axes are idle: the input is not a dense array");
    return part;
  };
}

}  // namespace

std::vector<std::string> check_selection(const FrameOptions& options, std::span<const FrameId> frames,
                                         const std::set<std::size_t>& sectors) {
  std::set<std::size_t> entries;
  for (const FrameId& frame : frames) entries.insert(frame.entry.value_or(0));
  if (entries.size() < 2 && (entries.empty() || entries.contains(0))) {
    static_cast<void>(options.entries.within(1));
    entries = {0};
  }
  std::vector<std::string> warnings = options.entries.check_among(std::vector(entries.begin(), entries.end()));
  std::ranges::copy(options.sectors.check_among(std::vector(sectors.begin(), sectors.end())),
                    std::back_inserter(warnings));
  return warnings;
}

PartReader read_in_parts(const std::filesystem::path& path, const FrameOptions& options) {
  return noting_idle_axes(reader_for(path, options), options);
}

PartReader read_parts_of(const DigitSource& source, const FrameOptions& options) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  return path != nullptr ? read_in_parts(*path, options) : noting_idle_axes(read_whole_table(source, options), options);
}

std::vector<std::string> for_each_part(const DigitSource& source, const FrameOptions& options,
                                       const std::function<void(const FramePart&)>& take) {
  std::vector<std::string> warnings;
  const auto take_all = [&] {
    const PartReader read = read_parts_of(source, options);
    while (const auto part = read()) {
      std::ranges::copy(part->warnings, std::back_inserter(warnings));
      take(*part);
    }
  };
  const auto* path = std::get_if<std::filesystem::path>(&source);
  path != nullptr ? naming(path->string(), take_all) : take_all();
  return warnings;
}

}  // namespace driftline::io
