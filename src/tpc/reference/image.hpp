#pragma once

#include <map>
#include <optional>

#include "tpc/call.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/fragments.hpp"

// How the reference form holds a row.

namespace driftline::tpc {

struct Position {
  int time;
  int pad;

  [[nodiscard]] Position moved(int dp, int dt) const { return {time + dt, pad + dp}; }
  friend auto operator<=>(const Position&, const Position&) = default;
};

template <class T>
using Image = std::map<Position, T>;

/// Cells that `image` lacks are zero.
template <int PadReach, int TimeReach, class T>
Neighbourhood<T, PadReach, TimeReach> neighbourhood(const Image<T>& image, const Position& centre) {
  Neighbourhood<T, PadReach, TimeReach> cells{};
  for (int dt = -TimeReach; dt <= TimeReach; ++dt) {
    const Position last = centre.moved(PadReach, dt);
    for (auto cell = image.lower_bound(centre.moved(-PadReach, dt)); cell != image.end() && cell->first <= last;
         ++cell) {
      cells(cell->first.pad - centre.pad, dt) = cell->second;
    }
  }
  return cells;
}

inline Image<int> cut_out(const Image<int>& image, const TimeRange& times) {
  return {image.lower_bound({times.begin, 0}), image.lower_bound({times.end, 0})};
}

/// One fragment of a row, with its margins.
struct RowImages {
  Image<int> charges;
  Image<int> peaks;
  Image<SharedCell<int>> shared;
};

/// Nothing if the cluster fails a cut.
inline std::optional<Cluster> centre_of_gravity(const Call& call, const RowImages& images, int row,
                                                const Position& peak) {
  const Thresholds& thresholds = call.setup.thresholds;
  const Measurement<int> found = measure(members_of(neighbourhood<2, 2>(images.shared, peak), thresholds), peak.pad,
                                         peak.time, {call.setup.geometry.pads(row), call.exact_times_from}, thresholds);
  return found.accepted ? std::optional(cluster_of(found)) : std::nullopt;
}

inline TracedCluster traced(const Cluster& cluster, const RowImages& images, const Position& peak,
                            const Thresholds& thresholds) {
  return {cluster, peak.time, static_cast<std::uint16_t>(peak.pad),
          label_cells_of(neighbourhood<2, 2>(images.shared, peak), thresholds)};
}

}  // namespace driftline::tpc
