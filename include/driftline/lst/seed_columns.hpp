#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/lst/event.hpp"

namespace driftline::lst {

/// An event's seeds as CMSSW hands them to LST: borrowed columns of equal length. Each field means what it does in a
/// Seed, and its comment gives CMSSW's name.
struct SeedColumns {
  static constexpr int outer_hit_type = 4;
  static constexpr std::uint32_t usual_iteration = 4;

  Vector3<std::span<const float>> momentum;       ///< see_px, see_py and see_pz.
  std::span<const float> dxy;                     ///< see_dxy.
  std::span<const float> dz;                      ///< see_dz.
  std::span<const float> pt_error;                ///< see_ptErr.
  std::span<const float> eta_error;               ///< see_etaErr.
  Vector3<std::span<const float>> last_position;  ///< see_stateTrajGlbX, Y and Z.
  Vector3<std::span<const float>> last_momentum;  ///< see_stateTrajGlbPx, Py and Pz.
  std::span<const int> charge;                    ///< see_q.
  std::span<const std::vector<int>> hit_indices;  ///< see_hitIdx: all of a seed's hits, from the inside out.
  /// see_hitType. If it is left out, every hit is a pixel hit.
  std::span<const std::vector<int>> hit_types;
  /// see_algo. If it is left out, every seed is of the usual_iteration, which the default settings take.
  std::span<const std::uint32_t> iteration;

  [[nodiscard]] std::size_t size() const { return charge.size(); }
  /// The lengths of the columns and lists must agree, as a finder checks.
  [[nodiscard]] Seed seed(std::size_t index) const;
};

}  // namespace driftline::lst
