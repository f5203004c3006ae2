#pragma once

// For rules whose lanes part ways, or that read tables. Such a rule is a template over its lanes: OneLane here, or
// AllLanes in transpose-inl.hpp. Arithmetic runs on all of them, and bookkeeping on a set of them, one by one.

#include <array>

#include "core/scalar_lane.hpp"

namespace driftline {

/// Some of `Count` lanes. It is its own iterator over their numbers.
template <int Count>
struct LaneSet {
  std::uint32_t bits = 0;

  DRIFTLINE_RULE static LaneSet first(int lanes) { return {(1U << minimum(lanes, Count)) - 1}; }

  DRIFTLINE_RULE explicit operator bool() const { return bits != 0; }
  [[nodiscard]] DRIFTLINE_RULE int size() const { return count_bits(bits); }
  [[nodiscard]] DRIFTLINE_RULE bool has(int lane) const { return (bits >> lane & 1) != 0; }
  DRIFTLINE_RULE void add(int lane, bool if_so = true) { bits |= (if_so ? 1U : 0U) << lane; }

  DRIFTLINE_RULE LaneSet operator&(LaneSet other) const { return {bits & other.bits}; }
  DRIFTLINE_RULE LaneSet operator|(LaneSet other) const { return {bits | other.bits}; }
  DRIFTLINE_RULE LaneSet operator-(LaneSet other) const { return {bits & ~other.bits}; }
  DRIFTLINE_RULE bool operator==(LaneSet other) const { return bits == other.bits; }

  [[nodiscard]] DRIFTLINE_RULE LaneSet begin() const { return *this; }
  DRIFTLINE_RULE static LaneSet end() { return {}; }
  DRIFTLINE_RULE int operator*() const { return Count == 1 ? 0 : std::countr_zero(bits); }
  DRIFTLINE_RULE void operator++() { bits = Count == 1 ? 0 : bits & (bits - 1); }
};

struct OneLane {
  static constexpr int count = 1;

  using F = float;
  using Set = LaneSet<count>;
  template <class T>
  using Each = std::array<T, count>;

  DRIFTLINE_RULE static Set set_of(bool mask) { return {mask ? 1U : 0U}; }
  DRIFTLINE_RULE static bool mask_of(Set lanes) { return lanes.bits != 0; }
  DRIFTLINE_RULE static F load(const float* values) { return *values; }
  DRIFTLINE_RULE static Each<float> each(F value) { return {value}; }
  DRIFTLINE_RULE static float lane_of(F value, int /*lane*/) { return value; }
  /// Copies the values of those lanes side by side, and returns their number. It may write a whole vector.
  DRIFTLINE_RULE static int append(Set lanes, const std::int32_t* values, std::int32_t* to) {
    *to = *values;
    return lanes.size();
  }

  template <template <class> class Record>
  DRIFTLINE_RULE static Record<F> gather(const Each<const Record<float>*>& records) {
    return *records[0];
  }
  template <template <class> class Record>
  DRIFTLINE_RULE static Record<F> broadcast(const Record<float>& record) {
    return record;
  }
  /// Something that gives a lane's record by operator[].
  template <template <class> class Record>
  DRIFTLINE_RULE static Each<Record<float>> unpack(const Record<F>& record) {
    return {record};
  }
  /// Gives those lanes of a number or a record their values in `from`.
  template <class T>
  DRIFTLINE_RULE static void assign(Set lanes, T& to, const T& from) {
    if (lanes) to = from;
  }
};

}  // namespace driftline
