#pragma once

#include <span>

#include "driftline/io/selection.hpp"
#include "io/tpc/raw/page_scan.hpp"

// The time frames in ALICE's raw files. Their pages refer to the files.

namespace driftline::io {

struct RawFrames {
  std::vector<RawFrame> frames;
  std::vector<std::string> warnings;
};

/// In the .raw files of one stream, by rising orbit.
RawFrames frames_of_raw_set(std::span<const RawFile> files, const tpc::raw::Settings& settings);

/// In a .tf file. Only the chosen ones get their pages.
RawFrames frames_of_tf_file(const RawFile& file, const tpc::raw::Settings& settings, const Selection& entries);

/// The counter wraps around, so this goes by the distance from the first page's.
std::uint32_t earliest_orbit(std::span<const FoundPage> pages);

}  // namespace driftline::io
