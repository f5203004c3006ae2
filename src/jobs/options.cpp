#include "jobs/options.hpp"

#include <charconv>
#include <format>

#include "driftline/error.hpp"

namespace driftline::jobs {
namespace {

bool is_listed(std::string_view word, std::string_view words) {
  return std::format(" {} ", words).find(std::format(" {} ", word)) != std::string::npos;
}

template <class Integer>
auto counting(Integer& field, std::string_view flag) {
  return [&field, flag](const std::string& value) {
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), field);
    if (error != std::errc{} || end != value.data() + value.size() || value.starts_with('-'))
      throw InputError(std::format("{} needs a whole number from 0, not '{}'", flag, value));
  };
}

}  // namespace

bool Option::is_used_by(std::string_view command) const { return is_listed(command, commands); }
bool Option::is_idle_in(std::string_view command) const { return is_listed(command, idle_in); }

Option config_option(std::optional<std::filesystem::path>& config, std::string_view commands) {
  return {"--config", Option::Kind::path, "FILE", "Settings in TOML", commands, storing(config)};
}

Option set_option(io::Assignments& assignments, std::string_view commands) {
  const auto assign = [&assignments](const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw InputError(std::format("--set needs NAME=VALUE, not '{}'", assignment));
    assignments.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
  };
  return {"--set",      Option::Kind::assignment,
          "NAME=VALUE", "One setting; wins over --config. The command `settings` lists them",
          commands,     assign};
}

void add_execution_options(std::vector<Option>& table, Execution& execution, const ExecutionUsers& users) {
  using enum Option::Kind;
  constexpr auto machine = Option::Topic::machine;
  const auto choose_back_end = [&execution](const std::string& name) { execution.backend = backend_named(name); };
  table.insert(table.end(),
               {{"--threads", integer, "N", "In all; default: every core", users.threads,
                 counting(execution.threads, "--threads"), machine, users.no_threads},
                {"--backend", text, "NAME",
                 "cpu (default), reference, cuda, hip, or cuda-on-host to check the GPU's kernels without one",
                 users.back_end, choose_back_end, machine, users.no_back_end},
                {"--device", integer, "N", "Which GPU; default: 0", users.back_end,
                 counting(execution.device, "--device"), machine, users.no_back_end},
                {"--device-memory", size, "SIZE", "The most to hold there; default: 3/4 of what is free",
                 users.device_memory, counting(execution.device_memory, "--device-memory"), machine, users.no_back_end},
                {"--instruction-set", text, "NAME", "One that `driftline info` lists; default: the best",
                 users.back_end, storing(execution.instruction_set), machine, users.no_back_end}});
}

void add_picture_options(std::vector<Option>& table, std::string_view panel_help) {
  using enum Option::Kind;
  constexpr auto picture = Option::Topic::picture;
  table.insert(table.end(),
               {{"--label", texts, "TEXT", "Once for each result; default: the file's name", "score", {}, picture},
                {"--panel", texts, "NAME", panel_help, "score", {}, picture},
                {"--title", text, "TEXT", "The heading", "score show", {}, picture},
                {"--note",
                 text,
                 "TEXT",
                 "Stands beside it; default: 'Toy simulation' if the input records that",
                 "score show",
                 {},
                 picture}});
}

}  // namespace driftline::jobs
