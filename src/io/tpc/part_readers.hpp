#pragma once

#include <set>

#include "driftline/io/tpc/frames.hpp"
#include "io/table/frame_columns.hpp"

// The PartReader of each kind of input.

namespace driftline::io {

/// Empty unless each frame and sector of the Parquet file is in one piece, and the sectors ascend.
PartReader read_ordered_table(const std::filesystem::path& path, const FrameOptions& options);
/// Any table or array, loaded at once.
PartReader read_whole_table(const DigitSource& source, const FrameOptions& options);
PartReader read_o2_digits(const std::filesystem::path& path, const FrameOptions& options);
/// A .tf file, a .raw file or a folder of those.
PartReader read_raw_frames(const std::filesystem::path& path, const FrameOptions& options);

inline bool is_raw_folder(const std::filesystem::path& path) { return !raw_files_in(path).empty(); }
inline bool holds_raw_frames(const std::filesystem::path& path) {
  return is_raw_file(path) || is_tf_file(path) || is_raw_folder(path);
}

inline bool is_chosen(const FrameId& frame, const FrameOptions& options) {
  return options.entries.contains(frame.entry.value_or(0));
}

/// As Selection::check_among, for the frames of a table and the sectors that the chosen ones have.
std::vector<std::string> check_selection(const FrameOptions& options, std::span<const FrameId> frames,
                                         const std::set<std::size_t>& sectors);

}  // namespace driftline::io
