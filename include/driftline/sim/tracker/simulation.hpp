#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/lst/conditions.hpp"
#include "driftline/lst/geometry.hpp"
#include "driftline/setting.hpp"
#include "driftline/truth/tracker/particles.hpp"

namespace driftline::sim {

enum class Workload : std::uint8_t {
  muons,       ///< Ten from the beam line, with pT from 0.5 to 50 GeV and |eta| < 2.5.
  displaced,   ///< Ten muons that start up to 60 cm from the beam line.
  jets,        ///< Two dense jets of 1 to 3 TeV.
  collisions,  ///< A hard scatter with jets and a few long-lived decays, by default over pile-up.
};

/// Also takes "pileup", "pile-up" and "ttbar" for collisions. Throws InputError for an unknown name.
Workload workload_named(std::string_view name);

/// describe() gives each field's range, unit and meaning.
struct LstSettings {
  Workload workload = Workload::muons;
  std::uint32_t seed = 1;
  int events = 10;
  float pileup = -1;
  float field = 3.8F;
  float material = 1;
  float inefficiency = 0.01F;
  float background = 1;
  float misalignment = 0;
  float dead_modules = 0;
  float elastic = 1;
};

/// All the fields but `workload`.
std::vector<Setting> describe(LstSettings& settings);

/// A toy: helices that scatter, lose energy and interact in the sensors, and seeds from an idealised inner tracker.
class LstSimulation {
 public:
  /// Keeps no reference to its arguments. Throws InputError for a setting out of range. A map takes the place of the
  /// setting `field`; seeds are fitted in its field at the origin.
  LstSimulation(const lst::Geometry& geometry, const LstSettings& settings,
                const std::optional<lst::FieldMap>& field_map = {});

  /// Thread safe. The same settings and number always give the same event, whatever `events` is.
  [[nodiscard]] truth::LabelledEvent event(std::size_t number) const;

  /// Makes the settings' number of events, a few at a time. `take` gets them in order, on the calling thread.
  void for_each_event(const std::function<void(truth::LabelledEvent)>& take, int threads = 0,
                      const Progress& progress = {}) const;

 private:
  struct Setup;
  std::shared_ptr<const Setup> setup_;
};

}  // namespace driftline::sim
