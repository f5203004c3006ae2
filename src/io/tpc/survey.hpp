#pragma once

#include <format>
#include <map>
#include <optional>
#include <vector>

#include "core/executor.hpp"
#include "driftline/error.hpp"
#include "io/table/frame_columns.hpp"
#include "io/table/parquet_numbers.hpp"
#include "io/table/row_cursor.hpp"

namespace driftline::io {

/// The rows of one sector of one frame.
struct SectorRows {
  std::uint32_t frame;
  std::uint8_t sector;
  std::int64_t first;
  std::int64_t end;
};

/// Where the frames and sectors of a table of digits lie.
struct Survey {
  FrameNumbers frames;
  std::vector<SectorRows> sectors;
  std::map<std::uint32_t, int> latest_times;  ///< By frame.

  [[nodiscard]] FrameId id_of(const SectorRows& rows) const {
    return frames.ids().empty() ? FrameId{} : frames.ids()[rows.frame];
  }
};

/// `keys` are any of file, entry, sector and time. Nothing unless each frame is in one piece, and its sectors ascend.
std::optional<Survey> survey_of(ColumnSource& source, const ParquetNumbers& numbers, const ColumnNames& keys,
                                const Executor& executor);

inline std::string place_from(std::int64_t first) {
  return first == 0 ? "" : std::format("counting from digit {}", first);
}

template <class Action>
auto counting_from(std::int64_t first, Action action) {
  return first == 0 ? action() : naming(place_from(first), action);
}

}  // namespace driftline::io
