#pragma once

#include <CLI/CLI.hpp>
#include <format>

#include "commands.hpp"
#include "driftline/jobs/options.hpp"

// From the tables of options to CLI11. CLI11 is slow to compile, so only the parser's files include this.

namespace driftline::cli {

using Text = const std::string&;

using Flags = std::vector<std::string>;

/// Adds those of the table that `command` uses, and hidden those that it only accepts. Returns the first kind.
/// `idle` gains the flags of the second as they are given.
std::vector<CLI::Option*> add_table_options(CLI::App& app, const std::vector<jobs::Option>& table, Text command,
                                            Flags& idle);
/// Makes `option` note its flag when it is given.
void note_when_given(CLI::Option* option, Flags& flags);
void add_file_options(CLI::App& app, jobs::Files& files, Text inputs, Text input_help, Text output_help);
/// One option per setting, with dashes for its underscores.
void add_setting_options(CLI::App& app, const std::vector<Setting>& settings);
/// For a command that has --field from the table.
std::vector<Setting> without_field(std::vector<Setting> settings);
void add_bench_options(CLI::App& app, BenchArguments& bench, Text input);
/// The table's options of a score's picture go on to Python as they are. A picture is always of the whole input.
void add_plot_options(CLI::App& app, const std::vector<jobs::Option>& table, PlotArguments& plots, Text selection);

/// A subcommand with its options from the table, which runs `Command` once it is parsed.
template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& parent, Text name, Text description) {
  struct State {
    Command command;
    bool quiet = false;
    Flags idle;
  };
  const auto state = std::make_shared<State>();
  CLI::App& app = *parent.add_subcommand(name, description);
  add_table_options(app, options_of(state->command.arguments), name, state->idle);
  app.add_flag("-q,--quiet", state->quiet, "No progress bar and no summary; warnings stay")->group("Running");
  app.callback([state, name] {
    Console console(state->quiet);
    for (Text flag : state->idle) console.warn(std::format("{} is idle in {}", flag, name));
    console.warn_all(jobs::idle_options(state->command.arguments.options.execution));
    run(state->command, console);
  });
  return {app, state->command};
}

/// A subcommand that a module of the Python package parses and runs, --help included.
void add_python_command(CLI::App& parent, Text name, Text description, const std::vector<std::string>& command);

void add_tpc_commands(CLI::App& tpc);
void add_lst_commands(CLI::App& lst);
void add_silicon_commands(CLI::App& silicon);

}  // namespace driftline::cli
