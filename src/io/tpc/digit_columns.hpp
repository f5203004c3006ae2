#pragma once

#include <array>

#include "driftline/io/tpc/input.hpp"

namespace driftline::io {

inline constexpr std::array<WantedColumn, 6> digit_columns{{{"sector", false},
                                                            {"row"},
                                                            {"pad"},
                                                            {"time"},
                                                            {"charge", true, WantedColumn::Type::float32},
                                                            {"labels", false, WantedColumn::Type::text}}};

/// As load_digits, but errors come without the file's name.
LoadedDigits read_whole_digit_file(const std::filesystem::path& path, std::string_view axes);

}  // namespace driftline::io
