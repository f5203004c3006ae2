#pragma once

#include <span>
#include <vector>

#include "driftline/sim/tpc/simulation.hpp"
#include "sim/random.hpp"

// A sector's frame has x outwards through the rows, y along them and z towards the pad plane. Lengths are in cm.

namespace driftline::sim {

inline constexpr double drift_length = 250;
inline constexpr double drift_per_bin = 0.516;

struct Helix {
  double centre_x;
  double centre_y;
  double radius;
  double start_angle;  ///< Of the first point, seen from the centre.
  double sense;        ///< 1 anticlockwise, -1 clockwise.
  double total_angle;
  double start_z;
  double z_per_arc;
  double start_time;
  double ionisation;  ///< Relative to the minimum.
  bool looper;
};

/// A helix passing through one row, taken as straight there.
struct Passage {
  int track;
  double y;
  double drift;
  double y_per_x;
  double z_per_x;
};

/// The geometry's rows, with typical lengths where it gives none.
std::vector<tpc::PadRow> rows_with_lengths(const tpc::Geometry& geometry);

/// Collisions at random times, with `rate` tracks per time bin in all. Earlier ones still drift into the frame.
std::vector<Helix> make_tracks(std::span<const tpc::PadRow> rows, const TpcSettings& settings, double rate,
                               Random& random);

std::vector<Passage> passages_through(const tpc::PadRow& row, std::span<const Helix> tracks);

}  // namespace driftline::sim
