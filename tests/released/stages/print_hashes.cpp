// Prints stage_hashes.txt.
#include <iomanip>
#include <iostream>

#include "stage.hpp"

int main() {
  std::cout << "# Run, stage, count and hash. README.md says when and how to write this file again.\n";
  for (const auto runs : {released::tracking_runs, released::tpc_runs}) {
    for (const released::Run& run : runs(driftline::Backend::cpu)) {
      std::cout << '\n';
      for (const released::Stage& stage : run.stages) {
        std::cout << run.name << ' ' << std::left << std::setw(18) << stage.name << std::right << std::setw(7)
                  << stage.count << ' ' << std::hex << stage.hash << std::dec << '\n';
      }
    }
  }
}
