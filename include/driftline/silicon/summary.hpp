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

  std::size_t narrowed_windows = 0;  ///< Searches that met too many hits, and left out the furthest.
  std::size_t failed_fits = 0;       ///< Tracks that are left out for that.

  // How well the events fit the detector that the finder was given. warnings() judges these.
  std::size_t hits_off_sensor = 0;
  std::size_t barren_events = 0;      ///< With many hits, of which few are on tracks.
  std::size_t stiff_tracks = 0;       ///< Above 1 GeV,
  std::size_t poor_stiff_tracks = 0;  ///< and those of them with a large chi-square.

  std::vector<std::string> setup_warnings;  ///< Of the finder's settings and geometry, and so not added up.

  Summary& operator+=(const Summary& other);
  [[nodiscard]] std::string text() const;
  /// What the user would not expect to have happened, each with its likely cause or remedy.
  [[nodiscard]] std::vector<std::string> warnings() const;

  friend bool operator==(const Summary&, const Summary&) = default;
};

}  // namespace driftline::silicon
