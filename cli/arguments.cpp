#include "driftline/version.hpp"
#include "options.hpp"

namespace driftline::cli {

int dispatch(int count, char** arguments) {
  CLI::App app("Reconstruction engines from the LHC's online farms", "driftline");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  add_tpc_commands(*app.add_subcommand("tpc", "TPC cluster finding, as in ALICE O2")->require_subcommand(1));
  add_lst_commands(*app.add_subcommand("lst", "Line segment tracking, as in CMS")->require_subcommand(1));
  app.add_subcommand("info", "Version, instruction sets, back ends and formats")->callback(print_info);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace driftline::cli
