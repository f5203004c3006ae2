#pragma once

#include <array>
#include <bit>

#include "core/column.hpp"

namespace driftline {

/// Records of floats with a column for each field, so that neighbours load as vectors.
template <class Id, template <class> class Record>
struct FieldColumns {
  static constexpr int field_count = sizeof(Record<float>) / sizeof(float);
  static constexpr int slack = 16;  ///< So that a whole vector can be read or written at the last record.

  Column<Place, float> values;

  static Rows<Place> room_for(Rows<Id> rows) { return {field_count * (rows.bound + slack)}; }

  [[nodiscard]] DRIFTLINE_RULE float* at(int field, Id id) const {
    return &values[Place{field * (values.rows.bound / field_count) + id.value}];
  }
  [[nodiscard]] DRIFTLINE_RULE Record<float> get(Id id) const {
    std::array<float, field_count> fields;
    DRIFTLINE_UNROLL
    for (int field = 0; field < field_count; ++field) fields[field] = *at(field, id);
    return std::bit_cast<Record<float>>(fields);
  }
  DRIFTLINE_RULE void set(Id id, const Record<float>& record) const {
    const auto fields = std::bit_cast<std::array<float, field_count>>(record);
    DRIFTLINE_UNROLL
    for (int field = 0; field < field_count; ++field) *at(field, id) = fields[field];
  }
};

}  // namespace driftline
