#pragma once

#include "core/text.hpp"
#include "driftline/jobs/options.hpp"

// The rows that the engines' tables of options have in common.

namespace driftline::jobs {

/// An Option::apply that stores the value as it is.
template <class Field>
auto storing(Field& field) {
  return [&field](const std::string& value) { field = std::filesystem::path(value); };
}
inline auto storing(std::string& field) {
  return [&field](const std::string& value) { field = value; };
}
inline auto switching(bool& field, bool to = true) {
  return [&field, to](const std::string&) { field = to; };
}
/// For a setting that has a flag of its own. A toggle's value is "true".
inline auto assigning(io::Assignments& assignments, const char* setting) {
  return [&assignments, setting](const std::string& value) { assignments.emplace_back(setting, value); };
}
/// A number is the setting `field`, and anything else a map.
inline auto taking_field(std::optional<io::TableSource>& map, io::Assignments& assignments) {
  return [&map, &assignments](const std::string& value) {
    map.reset();
    if (parse_number(value)) {
      assignments.emplace_back("field", value);
    } else {
      map = std::filesystem::path(value);
    }
  };
}
inline auto choosing(io::Selection& selection, std::string_view item) {
  return [&selection, item](const std::string& value) { selection = io::Selection(value, item); };
}

Option config_option(std::optional<std::filesystem::path>& config, std::string_view commands);
Option set_option(io::Assignments& assignments, std::string_view commands);

/// The commands that use, and those that only accept, the options of an Execution.
struct ExecutionUsers {
  std::string_view threads;
  std::string_view no_threads;
  std::string_view back_end;
  std::string_view device_memory;
  std::string_view no_back_end;
};
void add_execution_options(std::vector<Option>& table, Execution& execution, const ExecutionUsers& users);

/// `panel_help` names the engine's panels.
void add_picture_options(std::vector<Option>& table, std::string_view panel_help);

}  // namespace driftline::jobs
