#pragma once

#include <array>

#include "driftline/io/tpc/input.hpp"
#include "io/table/frame_columns.hpp"

namespace driftline::io {

inline constexpr std::array<WantedColumn, 8> digit_columns{{{"sector", false},
                                                            {"row"},
                                                            {"pad"},
                                                            {"time"},
                                                            {"charge", true, WantedColumn::Type::float32},
                                                            {"labels", false, WantedColumn::Type::text},
                                                            frame_columns[0],
                                                            frame_columns[1]}};

struct FramedDigits {
  LoadedDigits digits;
  FrameNumbers frames;
  std::vector<std::uint32_t> frame_of_digit;  ///< Empty if no column names frames.
  std::vector<std::string> warnings;
};

/// As load_digits, for any number of frames. Errors come without the file's name.
FramedDigits load_framed_digits(const DigitSource& source, std::string_view axes);

}  // namespace driftline::io
