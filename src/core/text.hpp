#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace driftline {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r\n");
std::string joined(std::span<const std::string> words, std::string_view separator = ", ");

/// The number that is the whole of `text`, if it is one.
std::optional<double> parse_number(std::string_view text);

/// "1 digit", "12,000 digits".
std::string counted(std::size_t count, std::string_view noun);

/// The number of single-character edits between two words.
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace driftline
