#include <algorithm>
#include <format>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/version.hpp"
#include "options.hpp"

namespace driftline::cli {
namespace {

/// The command of `level` that is most like `word`, or one of the next level that has just that name.
std::string nearest_command(const CLI::App& level, const std::string& word) {
  const auto commands = level.get_subcommands({});
  for (const CLI::App* command : commands) {
    if (command->get_subcommand_no_throw(word) != nullptr) return std::format("{} {}", command->get_name(), word);
  }
  const auto distance = [&](const CLI::App* command) { return edit_distance(lower_case(word), command->get_name()); };
  return std::ranges::min(commands, {}, distance)->get_name();
}

/// CLI11 would only say that a subcommand is required.
void require_known_command(const CLI::App* level, std::span<char*> words) {
  for (const std::string word : words) {
    if (word.starts_with('-') || level->get_subcommands({}).empty()) return;
    const CLI::App* next = level->get_subcommand_no_throw(word);
    if (next == nullptr)
      throw InputError(std::format("there is no command '{}'; the nearest is {}", word, nearest_command(*level, word)));
    level = next;
  }
}

}  // namespace

int dispatch(int count, char** arguments) {
  CLI::App app("Reconstruction engines from the LHC's online farms", "driftline");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  add_tpc_commands(*app.add_subcommand("tpc", "TPC cluster finding, as in ALICE O2")->require_subcommand(1));
  add_lst_commands(*app.add_subcommand("lst", "Line segment tracking, as in CMS")->require_subcommand(1));
  add_silicon_commands(
      *app.add_subcommand("silicon", "Tracking from hits alone, on any silicon detector")->require_subcommand(1));
  app.add_subcommand("info", "Version, instruction sets, back ends and formats")->callback(print_info);
  require_known_command(&app, std::span(arguments, count).subspan(1));
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace driftline::cli
