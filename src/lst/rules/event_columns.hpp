#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "driftline/lst/settings.hpp"
#include "lst/cpu/kernel_table.hpp"
#include "lst/detector/layers.hpp"

namespace driftline::lst {

/// Where each key's stretch lies in a list that is sorted by that key.
struct Ranges {
  std::span<const std::uint32_t> starts;

  DRIFTLINE_RULE Range operator[](std::size_t key) const {
    return {static_cast<std::int32_t>(starts[key]), static_cast<std::int32_t>(starts[key + 1])};
  }
};

/// A pLS's distinct hits, as numbers that can index an array.
struct SeedHits {
  int count = 0;
  std::array<std::int32_t, 4> numbers{-1, -1, -1, -1};  ///< On the CPU ascending, as far as there are any.
};

/// A view of the detector and of what has been built of one event so far, in the host's memory or a GPU's. Rules that
/// follow indices read this, and so serve every form.
struct EventColumns {
  Settings settings;
  Cuts cuts;
  Cuts displaced_cuts;
  std::span<const ModuleFrame> frames;
  std::span<const Layer> layers;
  std::span<const std::uint8_t> module_layers;

  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> z;
  // As in LocalHits and Workspace.
  std::span<const float> across;
  std::span<const float> along;
  std::span<const std::int32_t> hit_index;
  Ranges hits_in_slot;
  std::span<const MiniDoublet> mini_doublets;
  Ranges mini_doublets_in_module;
  std::span<const Measurement<float>> measurements;
  std::span<const float> crowding;
  std::span<const SeedState<float>> seed_states;
  std::span<const SeedHits> seed_hits;
  std::array<std::span<const Chain>, chain_kinds.size()> chains;

  [[nodiscard]] DRIFTLINE_RULE const Chain& chain(ChainKind kind, std::int32_t index) const {
    return chains[static_cast<std::size_t>(kind)][index];
  }
  [[nodiscard]] DRIFTLINE_RULE Vector3<float> position_of(std::int32_t hit) const { return {x[hit], y[hit], z[hit]}; }

  /// Orders hits whatever their order in the input, unless two lie in the very same place.
  [[nodiscard]] DRIFTLINE_RULE bool precedes(std::int32_t a, std::int32_t b) const {
    if (x[a] != x[b]) return x[a] < x[b];
    if (y[a] != y[b]) return y[a] < y[b];
    return z[a] != z[b] ? z[a] < z[b] : a < b;
  }

  [[nodiscard]] DRIFTLINE_RULE Measurement<float> measurement_of(const Crossing& crossing) const {
    constexpr float unknown_slope = 1e4;
    const ModuleFrame& frame = frames[crossing.module];
    const int sensor = crossing.hits[0] < 0 ? 1 : 0;
    Measurement<float> measurement{position_of(sensor == 0 ? crossing.hits[0] : crossing.hits[1]),
                                   frame.across,
                                   frame.along,
                                   0,
                                   frame.across_variance[sensor],
                                   frame.along_variance[sensor],
                                   unknown_slope};
    if (sensor == 0 && crossing.hits[1] >= 0) {
      measurement.slope = dot(position_of(crossing.hits[1]) - measurement.position, frame.across) / frame.step;
      measurement.slope_variance = squared(frame.pair_error / frame.step);
    }
    return measurement;
  }

  /// Segments are sought among all pairs of mini-doublets, so a crowded module's hits may each keep fewer.
  [[nodiscard]] DRIFTLINE_RULE int mini_doublets_per_hit(std::size_t module) const {
    const int share = settings.max_mini_doublets_per_module / maximum(hits_in_slot[2 * module].size(), 1);
    return minimum(maximum(share, 1), settings.max_mini_doublets_per_hit);
  }

  [[nodiscard]] DRIFTLINE_RULE float crowding_of(std::int32_t module) const {
    return rough_log2(to_float(mini_doublets_in_module[module].size()));
  }
};

/// Whether the wider cuts apply to the mini-doublets in a module, and to the segments that start there.
DRIFTLINE_RULE bool sees_displaced(const ModuleFrame& frame, const Settings& settings) {
  return transverse(frame.centre) >= settings.displaced_radius;
}

DRIFTLINE_RULE bool is_astray(const Vector3<float>& hit) {
  constexpr float furthest = 1e5;
  return !(magnitude(hit.x) + magnitude(hit.y) + magnitude(hit.z) < furthest);
}

}  // namespace driftline::lst
