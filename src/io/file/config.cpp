#include "driftline/io/config.hpp"

#include <toml++/toml.h>

#include <format>
#include <sstream>

#include "driftline/error.hpp"

namespace driftline::io {
namespace {

std::string text_of(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* integer = value.as_integer()) return std::to_string(integer->get());
  if (value.is_table()) throw InputError("settings go at the top level, not under a [heading]");
  std::ostringstream text;
  value.visit([&](const auto& typed) { text << typed; });
  return text.str();
}

}  // namespace

void apply_config(std::span<const Setting> settings, const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw InputError(path.string() + ": no such file");
  const auto place = [&](const toml::source_region& source) {
    return std::format("{}, line {}", path.string(), source.begin.line);
  };
  try {
    for (const auto& entry : toml::parse_file(path.string())) {
      naming(place(entry.first.source()), [&] { assign(settings, entry.first.str(), text_of(entry.second)); });
    }
  } catch (const toml::parse_error& error) {
    throw InputError(std::format("{}: {}", place(error.source()), error.description()));
  }
}

void configure(std::span<const Setting> settings, const std::optional<std::filesystem::path>& config,
               const Assignments& assignments) {
  if (config) apply_config(settings, *config);
  for (const auto& [name, value] : assignments) assign(settings, name, value);
}

}  // namespace driftline::io
