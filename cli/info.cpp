#include <format>
#include <iostream>

#include "commands.hpp"
#include "driftline/version.hpp"

namespace driftline::cli {

void print_info() {
  std::cout << "version: " << version() << "\ninstruction sets:";
  for (const std::string& name : instruction_sets()) std::cout << ' ' << name;
  std::cout << "\nback ends: cpu reference\nformats: .parquet .csv .csv.gz .npy .npy.gz .zs .zs.gz";
#ifdef DRIFTLINE_ROOT
  std::cout << " .root";
#endif
  std::cout << '\n';
}

void print_settings(const std::vector<Setting>& settings) {
  std::cout << "| Name | Also known as | Default | Allowed | Unit | Meaning |\n|---|---|--:|---|---|---|\n";
  for (const Setting& setting : settings) {
    const Setting::Description& about = setting.description();
    std::cout << std::format("| {} | {} | {} | {} | {} | {} |\n", about.name, about.alias, setting.text(),
                             setting.allowed(), about.unit, about.help);
  }
}

}  // namespace driftline::cli
