// The frames of a .tf file or a set of .raw files, each read like a .zs file.
#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/tpc/page_reader.hpp"
#include "io/tpc/part_readers.hpp"
#include "io/tpc/raw/framing.hpp"
#include "io/tpc/raw/gathered_pages.hpp"

namespace driftline::io {
namespace {

RawFile opened_raw_file(const std::filesystem::path& path, std::string name) {
  auto bytes = name.empty() ? open_pages(path) : naming(name, [&] { return open_pages(path); });
  const std::uint64_t size = checked<InputError>(bytes->GetSize());
  return {std::move(name), std::move(bytes), size};
}

std::vector<RawFile> raw_files_at(const std::filesystem::path& path, const FrameOptions& options) {
  std::set<std::filesystem::path> names;
  if (const auto chosen = options.raw_files.find(path); chosen != options.raw_files.end()) {
    names = chosen->second;
  } else {
    for (const std::filesystem::path& file : raw_files_in(path)) names.insert(file.filename());
  }
  if (names.empty()) return {opened_raw_file(path, "")};
  std::vector<RawFile> files;
  files.reserve(names.size());
  for (const std::filesystem::path& name : names) files.push_back(opened_raw_file(path / name, name.string()));
  return files;
}

class RawFramesReader {
 public:
  RawFramesReader(const std::filesystem::path& path, FrameOptions options)
      : files_(std::make_shared<std::vector<RawFile>>(raw_files_at(path, options))), options_(std::move(options)) {
    const bool is_set = !files_->front().name.empty() || is_raw_file(path);
    found_ = is_set ? frames_of_raw_set(*files_, options_.pages)
                    : frames_of_tf_file(files_->front(), options_.pages, options_.entries);
    if (found_.frames.empty()) found_.frames.emplace_back();
    const bool is_on_grid = is_set && options_.pages.orbits_per_frame > 0;
    if (options_.pages.first_orbit >= 0 && !is_on_grid) {
      if (found_.frames.size() > 1)
        throw InputError("first_orbit is that of one frame, and there are several, each with its own");
      found_.frames.front().first_orbit = options_.pages.first_orbit;
    }
    for (const auto [first, end] : options_.entries.within(found_.frames.size())) {
      for (std::size_t entry = first; entry < end; ++entry) entries_.push_back(entry);
    }
    check_sectors();
  }

  std::optional<FramePart> operator()() {
    if (!read_frame_ && next_ == entries_.size()) return std::nullopt;
    std::optional<FramePart> part;
    try {
      if (!read_frame_) open_frame(found_.frames[entries_[next_++]]);
      part = read_frame_();
    } catch (const tpc::raw::PageError& error) {
      throw InputError(locate_(error.fault).text());
    }
    if (!part) return std::nullopt;
    if (part->ends_frame) read_frame_ = nullptr;
    if (found_.frames.size() > 1) part->entry = entries_[next_ - 1];
    part->share_read = (static_cast<double>(next_ - 1) + part->share_read) / static_cast<double>(entries_.size());
    part->warnings.insert(part->warnings.begin(), found_.warnings.begin(), found_.warnings.end());
    found_.warnings.clear();
    part->locate = locate_;
    return part;
  }

 private:
  void open_frame(const RawFrame& frame) {
    const auto pages = std::make_shared<GatheredPages>(files_, frame.pages);
    locate_ = [pages](tpc::raw::PageFault fault) { return pages->located(std::move(fault)); };
    FrameOptions options = options_;
    options.pages.first_orbit = frame.first_orbit.value_or(earliest_orbit(frame.pages));
    read_frame_ = read_pages(pages, options, locate_);
  }

  /// Every endpoint sends pages, if only empty ones, so one that does not is in a file that was left out.
  void check_sectors() {
    std::map<std::size_t, std::set<int>> endpoints;
    for (const std::size_t entry : entries_) {
      for (const FoundPage& page : found_.frames[entry].pages)
        endpoints[page.endpoint / tpc::raw::endpoints_per_sector].insert(page.endpoint);
    }
    std::vector<std::size_t> present;
    std::vector<std::string> incomplete;
    for (const auto& [sector, seen] : endpoints) {
      present.push_back(sector);
      if (options_.sectors.contains(sector) && seen.size() < tpc::raw::endpoints_per_sector)
        incomplete.push_back(std::to_string(sector));
    }
    std::vector<std::string>& warnings = found_.warnings;
    std::ranges::copy(options_.sectors.check_among(present), std::back_inserter(warnings));
    if (present.empty()) warnings.emplace_back("it holds no zero-suppressed page of the TPC");
    if (!incomplete.empty())
      warnings.push_back(
          std::format("some endpoints of sector {} have no page; is a file missing?", joined(incomplete)));
  }

  std::shared_ptr<const std::vector<RawFile>> files_;
  FrameOptions options_;
  RawFrames found_;
  std::vector<std::size_t> entries_;
  std::size_t next_ = 0;
  PartReader read_frame_;
  PageLocator locate_;
};

}  // namespace

PartReader read_raw_frames(const std::filesystem::path& path, const FrameOptions& options) {
  return RawFramesReader(path, options);
}

}  // namespace driftline::io
