#pragma once

#include <CLI/CLI.hpp>

#include "commands.hpp"

// The options that several commands share. CLI11 is slow to compile, so only the parser's files include this.

namespace driftline::cli {

using Text = const std::string&;

void add_common_options(CLI::App& app, Common& common);
void add_config_options(CLI::App& app, std::optional<Path>& config, io::Assignments& assignments, Text engine);
/// A flag of its own for a setting that is often changed.
void add_assignment(CLI::App& app, io::Assignments& assignments, Text flag, Text name, Text help);
/// One option per setting, with dashes for its underscores.
void add_setting_options(CLI::App& app, const std::vector<Setting>& settings);
void add_bench_options(CLI::App& app, BenchArguments& bench, Text input);
void add_plot_options(CLI::App& app, PlotArguments& plots, Text panels);
/// An option of a score's picture, which goes on to Python as it is.
CLI::Option* add_plot_option(CLI::App& app, PlotArguments& plots, Text flag, Text help);

/// A subcommand with the common options, which runs `Command` once it is parsed.
template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& parent, Text name, Text description) {
  const auto state = std::make_shared<std::pair<Command, Common>>();
  auto& [command, common] = *state;
  CLI::App& app = *parent.add_subcommand(name, description);
  add_common_options(app, common);
  app.callback([state] { run(state->first, state->second); });
  return {app, command};
}

/// A subcommand that a module of the Python package parses and runs, --help included.
void add_python_command(CLI::App& parent, Text name, Text description, const std::vector<std::string>& command);

void add_tpc_commands(CLI::App& tpc);
void add_lst_commands(CLI::App& lst);

}  // namespace driftline::cli
