#pragma once

#include <array>
#include <bit>

#include "core/column.hpp"

namespace driftline {

/// Records of numbers with a column for each field, so that neighbours load as vectors.
template <class Id, template <class> class Record, class T = float>
struct FieldColumns {
  static constexpr int field_count = sizeof(Record<T>) / sizeof(T);
  static constexpr int slack = 64 / sizeof(T);  ///< So that a whole vector can be read or written at the last record.

  Column<Place, T> values;

  static Rows<Place> room_for(Rows<Id> rows) { return {field_count * (rows.bound + slack)}; }

  [[nodiscard]] DRIFTLINE_RULE T* at(int field, Id id) const {
    return &values[Place{field * (values.rows.bound / field_count) + id.value}];
  }
  /// The records from `first` on, one in each lane.
  template <class L>
  [[nodiscard]] DRIFTLINE_RULE Record<typename L::F> load(Id first) const {
    std::array<typename L::F, field_count> fields;
    DRIFTLINE_UNROLL
    for (int field = 0; field < field_count; ++field) fields[field] = L::load(at(field, first));
    return __builtin_bit_cast(Record<typename L::F>, fields);
  }
  /// Each field becomes a `Wide`.
  template <class Wide = T>
  [[nodiscard]] DRIFTLINE_RULE Record<Wide> get(Id id) const {
    std::array<Wide, field_count> fields;
    DRIFTLINE_UNROLL
    for (int field = 0; field < field_count; ++field) fields[field] = Wide(*at(field, id));
    return __builtin_bit_cast(Record<Wide>, fields);
  }
  template <class Wide>
  DRIFTLINE_RULE void set(Id id, const Record<Wide>& record) const {
    const auto fields = std::bit_cast<std::array<Wide, field_count>>(record);
    DRIFTLINE_UNROLL
    for (int field = 0; field < field_count; ++field) *at(field, id) = static_cast<T>(fields[field]);
  }
};

}  // namespace driftline
