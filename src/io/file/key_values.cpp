#include "io/file/key_values.hpp"

#include <format>
#include <fstream>
#include <sstream>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::io {
namespace {

KeyValue key_value_in(std::string_view text, std::string_view section, const std::string& place) {
  const std::size_t equals = text.find('=');
  std::string_view name = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty())
    throw InputError(std::format("{}: '{}' is not KEY=VALUE", place, text));
  if (const std::size_t dot = name.find('.'); section.empty() && dot != std::string_view::npos) {
    section = name.substr(0, dot);
    name.remove_prefix(dot + 1);
  }
  return {std::string(section), std::string(name), std::string(trimmed(text.substr(equals + 1))), place};
}

}  // namespace

std::vector<KeyValue> parse_key_values(std::string_view text, const std::string& place) {
  std::vector<KeyValue> pairs;
  std::istringstream stream{std::string(text)};
  for (std::string piece; std::getline(stream, piece, ';');) {
    if (!trimmed(piece).empty()) pairs.push_back(key_value_in(trimmed(piece), "", place));
  }
  return pairs;
}

std::vector<KeyValue> read_ini(const std::filesystem::path& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (!is_regular_file(path)) throw InputError(path.string() + ": no such file");
  std::ifstream file(path);
  if (!file) throw InputError(path.string() + ": it cannot be read");
  std::vector<KeyValue> pairs;
  std::string section;
  std::string whole;
  for (int number = 1; std::getline(file, whole); ++number) {
    const std::string place = std::format("{}, line {}", path.string(), number);
    if (whole.find('\0') != std::string::npos) throw InputError(place + ": this is not text in UTF-8");
    if (whole.starts_with(byte_order_mark)) whole.erase(0, byte_order_mark.size());
    const std::string_view line = trimmed(whole);
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    if (!line.starts_with('[')) {
      pairs.push_back(key_value_in(line, section, place));
    } else if (const std::size_t end = line.find(']'); end != std::string_view::npos) {
      section = trimmed(line.substr(1, end - 1));
    } else {
      throw InputError(place + ": the heading lacks its ]");
    }
  }
  return pairs;
}

}  // namespace driftline::io
