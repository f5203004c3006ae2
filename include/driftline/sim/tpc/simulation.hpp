#pragma once

#include <cstdint>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/setting.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::sim {

/// describe() gives each field's range, unit and meaning.
struct TpcSettings {
  std::uint32_t seed = 1;
  float occupancy = 0.05F;
  int time_bins = 1000;
  float looper_fraction = 0.05F;
  float noise = 0.7F;
  float threshold = 2;
  int noisy_pads = 0;
  bool labels = false;
  std::vector<int> sectors{0};
  float momentum = 1;
  float collisions = 14;
  float landau_tail = 0.6F;
  float gain = 2;
  float diffusion = 1;
  float pad_response = 0.35F;
  float spread = 0;
  float shaping = 1;
  float pad_gain_spread = 0;
};

/// All the fields but `sectors`.
std::vector<Setting> describe(TpcSettings& settings);

struct TpcFrame {
  tpc::Digits digits;  ///< Sorted by sector, time, row and pad. A label is a track, the largest share first.
  std::vector<truth::RowCrossing> truth;
};

/// A toy: helices, single electrons that drift and diffuse, a shaper, noise and a 10-bit ADC.
/// A seed gives the same frame on any number of threads.
TpcFrame simulate_tpc(const tpc::Geometry& geometry, TpcSettings settings, int threads = 0,
                      const Progress& progress = {});

/// The same frame, handed to `take` a sector at a time.
void simulate_tpc_by_sector(const tpc::Geometry& geometry, TpcSettings settings,
                            const std::function<void(TpcFrame)>& take, int threads = 0, const Progress& progress = {});

}  // namespace driftline::sim
