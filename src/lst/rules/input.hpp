#pragma once

#include "driftline/lst/seed_columns.hpp"
#include "gpu/vendor.hpp"
#include "lst/rules/rows.hpp"

namespace driftline::lst {

/// An event as a back end takes it.
struct EventInput : EventView {
  EventInput(const EventView& event, const SeedColumns* columns = nullptr) : EventView(event), seed_columns(columns) {}

  const SeedColumns* seed_columns;  ///< If there are any, they stand in for `seeds`.

  [[nodiscard]] std::size_t seed_count() const { return seed_columns != nullptr ? seed_columns->size() : seeds.size(); }
  [[nodiscard]] Seed seed(std::size_t index) const {
    return seed_columns != nullptr ? seed_columns->seed(index) : seeds[index];
  }
};

void prefetch_seed(const SeedColumns& seeds, std::size_t index);

/// The caller's seeds, where they lie. A GPU is always given records.
struct InputSeeds {
  Rows<InputSeedId> rows;
  Column<InputSeedId, const Seed> records;
  const SeedColumns* columns = nullptr;

  /// Its record, or else `spare` filled from the columns.
  DRIFTLINE_RULE const Seed* read(InputSeedId id, [[maybe_unused]] Seed& spare) const {
#ifndef DRIFTLINE_DEVICE_CODE
    if (columns != nullptr) return &(spare = columns->seed(id.value));
#endif
    return &records[id];
  }
  DRIFTLINE_RULE Seed operator[](InputSeedId id) const {
    Seed spare;
    return *read(id, spare);
  }
  [[nodiscard]] DRIFTLINE_RULE float last_px(InputSeedId id) const {
#ifndef DRIFTLINE_DEVICE_CODE
    if (columns != nullptr) return columns->last_momentum.x[id.value];
#endif
    return records[id].last_momentum.x;
  }
  DRIFTLINE_RULE void prefetch(InputSeedId id) const {
#ifndef DRIFTLINE_DEVICE_CODE
    if (columns != nullptr) {
      prefetch_seed(*columns, id.value);
      return;
    }
#endif
    driftline::prefetch(&records[id]);
    driftline::prefetch(&records[id].last_momentum);
    driftline::prefetch(&records[id].last_hit.is_outer);
  }
};

}  // namespace driftline::lst
