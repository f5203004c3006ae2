#pragma once

#include <cstddef>
#include <cstdint>

namespace driftline {

/// A place in one kind of list. Places in other kinds do not convert to it.
template <class Tag>
struct Index {
  std::int32_t value;

  static constexpr Index none() { return {-1}; }
  static constexpr Index at(std::size_t place) { return {static_cast<std::int32_t>(place)}; }
  [[nodiscard]] constexpr bool exists() const { return value >= 0; }

  constexpr bool operator==(Index other) const { return value == other.value; }
  constexpr bool operator<(Index other) const { return value < other.value; }
  constexpr Index operator+(int steps) const { return {value + steps}; }

  // It is its own iterator over a Range.
  constexpr Index operator*() const { return *this; }
  constexpr Index& operator++() {
    ++value;
    return *this;
  }
};

/// A place in a list that has no kind of its own.
using Place = Index<struct PlaceTag>;

/// The places from `first` up to, but without, `stop`.
template <class Id>
struct Range {
  Id first;
  Id stop;

  [[nodiscard]] constexpr int size() const { return stop.value - first.value; }
  [[nodiscard]] constexpr Id begin() const { return first; }
  [[nodiscard]] constexpr Id end() const { return stop; }
};

}  // namespace driftline
