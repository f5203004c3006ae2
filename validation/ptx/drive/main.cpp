// check_ptx builds this program and checks its arguments:
//   drive lst PILEUP|jets standard|cms-2025|interface
//   drive tpc TIME_BINS classical|neural|pages|interface

#include <stdexcept>

#include "drive.hpp"

/// Returns 0 if the results are equal, 1 if they differ, and 2 for an error.
int main(int count, char** arguments) try {
  using namespace driftline::drive;
  if (count != 4) throw std::invalid_argument("needs three arguments; see check_ptx --help");
  const std::string engine = arguments[1];
  const std::string size = arguments[2];
  const std::string variant = arguments[3];
  if (variant == "interface")
    return (engine == "lst" ? check_track_interface(std::stof(size)) : check_cluster_interface(std::stoi(size))) ? 0
                                                                                                                 : 1;
  if (engine == "lst") return find_tracks(size, variant) ? 0 : 1;
  return find_clusters(std::stoi(size), variant) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "drive: %s\n", error.what());
  return 2;
}
