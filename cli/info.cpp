#include <format>
#include <iostream>

#include "commands.hpp"
#include "driftline/device.hpp"
#include "driftline/version.hpp"
#include "io/table/formats.hpp"

namespace driftline::cli {

void print_info() {
  std::cout << "version: " << version() << "\ninstruction sets:";
  for (const std::string& name : instruction_sets()) std::cout << ' ' << name;
  std::cout << "\nback ends: cpu reference" << (built_with_cuda() ? " cuda" : "") << (built_with_hip() ? " hip" : "")
            << " cuda-on-host\nGPUs:";
  const std::vector<std::string> gpus = gpu_names();
  for (std::size_t device = 0; device < gpus.size(); ++device)
    std::cout << std::format(" {} ({})", device, gpus[device]);
  std::cout << (gpus.empty() ? " none" : "") << "\nformats: .parquet .csv .csv.gz .tsv .tsv.gz .npy .npy.gz .zs .zs.gz";
  std::cout << (io::has_root_format() ? " .root\n" : "\n");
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
