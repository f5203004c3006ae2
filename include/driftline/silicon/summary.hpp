#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace driftline::silicon {

struct Summary {
  std::size_t events = 0;
  std::size_t hits = 0;
  std::size_t tracks = 0;
  std::size_t hits_on_tracks = 0;

  // What the limits on branching removed, the worst first.
  std::size_t pruned_seeds = 0;
  std::size_t pruned_hits = 0;  ///< From a track's window in one layer.

  // How well the events fit the detector that the finder was given. warnings() judges these.
  std::size_t hits_off_sensor = 0;
  std::size_t stiff_tracks = 0;  ///< Those of the first pass, whose hits show:
  double stiff_chi2 = 0;         ///< how well the errors, the material and the field describe them,
  std::size_t stiff_degrees_of_freedom = 0;

  std::vector<std::string> setup_warnings;  ///< Of the finder's settings and geometry, and so not added up.

  Summary& operator+=(const Summary& other);
  [[nodiscard]] std::string text() const;
  /// What the user would not expect to have happened, each with its likely cause or remedy.
  [[nodiscard]] std::vector<std::string> warnings() const;

  friend bool operator==(const Summary&, const Summary&) = default;
};

}  // namespace driftline::silicon
