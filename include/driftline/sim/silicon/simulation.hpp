#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/setting.hpp"
#include "driftline/silicon/event.hpp"
#include "driftline/silicon/geometry.hpp"
#include "driftline/truth/silicon/particles.hpp"

namespace driftline::sim {

/// describe() gives each field's range, unit and meaning.
struct SiliconSettings {
  std::uint32_t seed = 1;
  int events = 1;
  float pileup = 50;
  float field = 2;
  float material = 1;
  float inefficiency = 0.01F;
  float noise = 0.2F;
};

std::vector<Setting> describe(SiliconSettings& settings);

using truth::SiliconParticle;

struct SiliconEvent {
  silicon::Event hits;                     ///< By module and cell, with cluster sizes and without errors.
  std::vector<std::uint64_t> particle_id;  ///< For each hit; 0 for noise.
  std::vector<double> weight;              ///< For each hit, as in TrackML's score. They add up to 1, or are all 0.
  std::vector<SiliconParticle> particles;  ///< By id.
};

/// No experiment's detector. Volume 1 is four pixel barrels, the outer two with inclined ends, and 2 and 3 are pixel
/// disks. Volume 4 is four strip barrels, and 5 and 6 are strip disks. Disks are made of trapezoids, and modules
/// overlap.
silicon::Geometry toy_silicon_geometry();

/// A toy: a hard scatter with jets and displaced decays over pile-up, in a uniform field. Particles start above
/// 0.15 GeV in pT and within |eta| < 4. They scatter, lose energy and interact in the modules, whose readout is binary.
class SiliconSimulation {
 public:
  /// Throws InputError for a setting out of range, or a module whose pitch is not known.
  explicit SiliconSimulation(const SiliconSettings& settings = {}, silicon::Geometry geometry = toy_silicon_geometry());

  [[nodiscard]] const silicon::Geometry& geometry() const;

  /// Thread safe. The same settings and number always give the same event, whatever `events` is.
  [[nodiscard]] SiliconEvent event(std::size_t number) const;

  /// Makes the settings' number of events, a few at a time. `take` gets them in order, on the calling thread.
  void for_each_event(const std::function<void(SiliconEvent)>& take, int threads = 0,
                      const Progress& progress = {}) const;

 private:
  struct Setup;
  std::shared_ptr<const Setup> setup_;
};

}  // namespace driftline::sim
