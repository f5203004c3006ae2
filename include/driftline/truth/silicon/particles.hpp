#pragma once

#include <cstdint>
#include <vector>

#include "driftline/silicon/geometry.hpp"

namespace driftline::truth {

/// A particle at its birth, as a row of TrackML's particles file.
struct SiliconParticle {
  std::uint64_t id;  ///< TrackML's bit fields: collision from bit 52, primary from 36, generation from 24, secondary.
  int pdg_id;
  int charge;
  silicon::Vector3<float> vertex;    ///< In mm.
  silicon::Vector3<float> momentum;  ///< In GeV.
  std::uint32_t hit_count;
};

struct SiliconTruth {
  std::vector<std::uint64_t> particle_id;  ///< For each hit; 0 for noise.
  std::vector<double> weight;              ///< For each hit, in TrackML's score. Empty if that is not known.
  std::vector<SiliconParticle> particles;  ///< Empty if they are not known.
};

}  // namespace driftline::truth
