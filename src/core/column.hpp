#pragma once

// Borrowed arrays with typed indices, in the host's memory or a GPU's. Copies refer to the same values.

#include <span>
#include <type_traits>
#include <vector>

#include "core/expect.hpp"
#include "core/index.hpp"
#include "core/scalar_lane.hpp"

namespace driftline {

/// How many objects of one kind there are. On a GPU the host knows only a bound.
template <class Id>
struct Rows {
  int bound = 0;
  const std::uint32_t* exact = nullptr;  ///< On the device. Without it the bound is exact.

  [[nodiscard]] DRIFTLINE_RULE int count() const { return exact == nullptr ? bound : static_cast<int>(*exact); }
  [[nodiscard]] DRIFTLINE_RULE Id begin() const { return {0}; }
  [[nodiscard]] DRIFTLINE_RULE Id end() const { return {count()}; }
  /// For a list that has one object for each of these.
  template <class Other>
  [[nodiscard]] DRIFTLINE_RULE Rows<Other> as() const {
    return {bound, exact};
  }
};

template <class Id, class T>
struct Column {
  T* data = nullptr;
  Rows<Id> rows;

  DRIFTLINE_RULE T& operator[](Id id) const {
    DRIFTLINE_EXPECT(id.exists() && id.value < rows.bound);
    return data[id.value];
  }
  DRIFTLINE_RULE std::span<T> operator[](Range<Id> range) const {
    DRIFTLINE_EXPECT(range.first.exists() && range.size() >= 0 && range.stop.value <= rows.bound);
    return {data + range.first.value, static_cast<std::size_t>(range.size())};
  }
  [[nodiscard]] DRIFTLINE_RULE std::span<T> all() const { return (*this)[Range<Id>{rows.begin(), rows.end()}]; }

  template <class Other>
  [[nodiscard]] DRIFTLINE_RULE Column<Other, T> as() const {
    return {data, rows.template as<Other>()};
  }
  [[nodiscard]] DRIFTLINE_RULE Column<Id, const T> read_only() const { return {data, rows}; }
};

template <class Id, class Values>
auto column_of(Values& values) {
  return Column<Id, std::remove_pointer_t<decltype(values.data())>>{values.data(), {static_cast<int>(values.size())}};
}

/// Where each key's objects lie in a list that is sorted by that key.
template <class Key, class Id>
struct Ranges {
  Column<Key, const std::uint32_t> starts;  ///< One more than there are keys.

  DRIFTLINE_RULE Range<Id> operator[](Key key) const { return (*this)[Range<Key>{key, key + 1}]; }
  DRIFTLINE_RULE Range<Id> operator[](Range<Key> keys) const {
    return {Id::at(starts[keys.first]), Id::at(starts[keys.stop])};
  }
};

/// A list for each key, all in one column.
template <class Key, class T, class Id = Place>
struct Groups {
  Column<Id, T> items;
  Ranges<Key, Id> ranges;

  DRIFTLINE_RULE std::span<T> operator[](Key key) const { return items[ranges[key]]; }
};

}  // namespace driftline
