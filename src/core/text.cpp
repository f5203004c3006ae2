#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <numeric>
#include <utility>
#include <vector>

namespace driftline {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  const std::size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

std::string joined(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator).append(word);
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string counted(std::size_t count, std::string_view noun) {
  std::string number = std::to_string(count);
  for (auto place = std::ssize(number) - 3; place > 0; place -= 3) number.insert(number.begin() + place, ',');
  return std::format("{} {}{}", number, noun, count == 1 ? "" : "s");
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> cost(to.size() + 1);
  std::iota(cost.begin(), cost.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = cost[0]++;
    for (std::size_t i = 1; i < cost.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(cost[i], std::min({replace, cost[i] + 1, cost[i - 1] + 1}));
    }
  }
  return cost.back();
}

}  // namespace driftline
