#pragma once

#include <set>

#include "driftline/io/tpc/frames.hpp"
#include "io/table/frame_columns.hpp"

// The PartReader of each kind of input.

namespace driftline::io {

/// Empty unless the Parquet file has several frames or sectors, each in one piece and the sectors ascending.
PartReader read_ordered_table(const std::filesystem::path& path, const FrameOptions& options);
/// Any table or array, loaded at once.
PartReader read_whole_table(const DigitSource& source, const FrameOptions& options);
PartReader read_o2_digits(const std::filesystem::path& path, const FrameOptions& options);

inline bool is_chosen(const FrameId& frame, const FrameOptions& options) {
  return options.entries.contains(frame.entry.value_or(0));
}

/// As Selection::check_among, for the frames of a table and the sectors that the chosen ones have.
std::vector<std::string> check_selection(const FrameOptions& options, std::span<const FrameId> frames,
                                         const std::set<std::size_t>& sectors);

}  // namespace driftline::io
