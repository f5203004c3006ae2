#pragma once

#include <cstdint>
#include <vector>

#include "driftline/truth/tracker/particles.hpp"
#include "sim/tracker/sensors.hpp"

namespace driftline::sim::tracker {

inline constexpr std::int32_t no_truth = -1;

/// The strips of one row that a particle fired.
struct Deposit {
  std::uint32_t plane;
  int row;
  int first_strip;
  int last_strip;
  std::int32_t particle;

  friend auto operator<=>(const Deposit&, const Deposit&) = default;
};

Deposit deposit_at(const SensorGrid& sensors, std::uint32_t plane, const Vector& position, const Vector& direction,
                   std::int32_t particle);

/// Joins deposits that touch, and adds to `event` an outer hit with its truth at the centre of each cluster.
void read_out(const SensorGrid& sensors, std::vector<Deposit> deposits, truth::LabelledEvent& event);

}  // namespace driftline::sim::tracker
