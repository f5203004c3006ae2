#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Settings as O2's ConfigurableParam takes them. Errors name the place.

namespace driftline::io {

struct KeyValue {
  std::string section;  ///< May be empty.
  std::string name;
  std::string value;
  std::string place;  ///< For messages.

  [[nodiscard]] std::string key() const { return section.empty() ? name : section + "." + name; }
};

/// From "A.x=1;B.y=2".
std::vector<KeyValue> parse_key_values(std::string_view text, const std::string& place);

std::vector<KeyValue> read_ini(const std::filesystem::path& path);

}  // namespace driftline::io
