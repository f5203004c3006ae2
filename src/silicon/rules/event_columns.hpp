#pragma once

#include "silicon/rules/rows.hpp"
#include "tracking/detector/field_grid.hpp"
#include "tracking/fit/material_effects.hpp"

namespace driftline::silicon {

/// What is the same for every event.
struct Environment {
  tracking::FieldGrid field;
  tracking::FitModel model;
  Vector3<float> beam;
  float beam_pipe;  ///< In radiation lengths.
  float field_error;
};

/// How many free hits there are per area, along a layer and averaged around it.
struct Occupancy {
  static constexpr int bins = 32;

  float log_density[bins];  ///< The natural logarithm, per cm^2.

  DRIFTLINE_RULE static int bin_of(const LayerShape<float>& shape, float place) {
    const float bin = (place - shape.low) * bins / (shape.high - shape.low);
    return bin > 0 ? truncate_to_int(minimum(bin, bins - 1.0F)) : 0;
  }
};

struct Counts {
  std::uint64_t narrowed_windows;
  std::uint64_t hits_off_sensor;
};

/// What the rules read of an event.
struct EventColumns {
  Environment environment;
  Column<LayerId, const Sheet<float>> sheets;
  Column<ModuleId, const Sensor<float>> sensors;
  Column<HitId, const Hit<float>> hits;
  Column<HitId, const Coordinates> coordinates;
  Column<LayerId, const Occupancy> occupancies;
  Column<LayerId, const Occupancy> first_occupancies;  ///< When every hit was free.
  std::uint64_t* narrowed_windows;

  [[nodiscard]] DRIFTLINE_RULE LayerId layer_of(HitId hit) const { return coordinates[hit].layer; }
  [[nodiscard]] DRIFTLINE_RULE float log_density(LayerId layer, float place) const {
    return occupancies[layer].log_density[Occupancy::bin_of(sheets[layer].shape, place)];
  }
  [[nodiscard]] DRIFTLINE_RULE float log_density_of_all(LayerId layer, float place) const {
    return first_occupancies[layer].log_density[Occupancy::bin_of(sheets[layer].shape, place)];
  }
};

/// A hit with its sensor.
template <class F>
struct Cluster {
  Hit<F> hit;
  Sensor<F> sensor;
};

template <class L>
using EachHit = L::template Each<HitId>;

// Lanes that are not in use must name some hit or layer too.

template <class L>
DRIFTLINE_RULE Cluster<typename L::F> gather_clusters(const EventColumns& event, const HitId* ids) {
  typename L::template Each<const Hit<float>*> hits;
  typename L::template Each<const Sensor<float>*> sensors;
  for (int lane = 0; lane < L::count; ++lane) {
    hits[lane] = &event.hits[ids[lane]];
    sensors[lane] = &event.sensors[ModuleId{truncate_to_int(hits[lane]->module)}];
  }
  return {L::template gather<Hit>(hits), L::template gather<Sensor>(sensors)};
}

template <class L>
DRIFTLINE_RULE Sheet<typename L::F> gather_sheets(const EventColumns& event, const LayerId* layers) {
  typename L::template Each<const Sheet<float>*> sheets;
  for (int lane = 0; lane < L::count; ++lane) sheets[lane] = &event.sheets[layers[lane]];
  return L::template gather<Sheet>(sheets);
}

/// Each lane's member of a candidate. Spare lanes repeat the first.
template <class L, template <class> class Record>
DRIFTLINE_RULE Record<typename L::F> gather_from(std::span<const Candidate> candidates,
                                                 Record<float> Candidate::* member) {
  typename L::template Each<const Record<float>*> records;
  for (int lane = 0; lane < L::count; ++lane)
    records[lane] = &(candidates[lane < std::ssize(candidates) ? lane : 0].*member);
  return L::template gather<Record>(records);
}

template <class L>
DRIFTLINE_RULE L::F gather_from(std::span<const Candidate> candidates, float Candidate::* member) {
  typename L::template Each<float> values;
  for (int lane = 0; lane < L::count; ++lane)
    values[lane] = candidates[lane < std::ssize(candidates) ? lane : 0].*member;
  return L::load(values.data());
}

/// The natural logarithm, to within 0.06.
template <class F>
DRIFTLINE_RULE F rough_log(const F& value) {
  return rough_log2(value) * std::numbers::ln2_v<float>;
}

/// Its inverse, for a value within 80 of 0.
template <class F>
DRIFTLINE_RULE F rough_exp(const F& value) {
  return float_with(truncate_to_int((value * std::numbers::log2e_v<float> + 127.0F) * 0x1p23F));
}

/// These two give their bound for NaN, on every instruction set.
template <class F>
DRIFTLINE_RULE F at_most(const F& value, const F& bound) {
  return where(value < bound, value, bound);
}
template <class F>
DRIFTLINE_RULE F at_least(const F& value, const F& bound) {
  return where(value > bound, value, bound);
}

}  // namespace driftline::silicon
