#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/table/columns.hpp"

// A table may hold several time frames, which its columns `file` and `entry` tell apart.

namespace driftline::io {

inline constexpr std::array<WantedColumn, 2> frame_columns{
    {{"file", false, WantedColumn::Type::text}, {"entry", false}}};

struct FrameId {
  std::optional<std::string> file;
  std::optional<std::int64_t> entry;

  /// For messages.
  [[nodiscard]] std::string text() const;
  friend auto operator<=>(const FrameId&, const FrameId&) = default;
};

/// Numbers a table's frames in the order in which they first appear.
class FrameNumbers {
 public:
  /// Each row's frame, for the table or its next rows. Empty if it has neither column.
  std::vector<std::uint32_t> of_rows(const Columns& columns);
  [[nodiscard]] const std::vector<FrameId>& ids() const { return ids_; }

  /// Throws InputError, naming the column, if there are several.
  void require_one() const;

 private:
  std::vector<FrameId> ids_;
  std::map<FrameId, std::uint32_t> numbers_;
};

void require_one_frame(const Columns& columns);

}  // namespace driftline::io
