#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "driftline/version.hpp"

// The functions named `use` are compiled and linked, but never run: other tests judge what the calls do.

namespace released {

using namespace driftline;

template <class Released, class Actual>
void gives(Actual&& /*value*/) {
  static_assert(std::same_as<std::remove_cvref_t<Actual>, Released>);
}

template <class Released, class Actual, std::size_t Offset>
struct Field {
  static_assert(std::same_as<Actual, Released>);
};

/// The fields come first, in this order and with nothing between them. More may follow.
template <class Aggregate, class... Types, std::size_t... Offsets>
constexpr bool begins_with(Field<Types, Types, Offsets>... /*fields*/) {
  std::size_t end = 0;
  const auto follows = [&end](std::size_t offset, std::size_t size, std::size_t alignment) {
    const std::size_t expected = (end + alignment - 1) / alignment * alignment;
    end = offset + size;
    return offset == expected;
  };
  // The braces find a field that hides in padding.
  return std::is_aggregate_v<Aggregate>&&
    requires(Types... values)
  {
    Aggregate{values...};
  }
  &&(follows(Offsets, sizeof(Types), alignof(Types)) && ...);  // NOLINT(bugprone-sizeof-expression)
}

template <class... Types>
constexpr bool copyable = (std::copyable<Types> && ...);
template <class... Types>
constexpr bool comparable = (std::equality_comparable<Types> && ...);

template <class... Enumerators>
constexpr bool count_from(int first, Enumerators... enumerators) {
  return ((static_cast<int>(enumerators) == first++) && ...);
}

}  // namespace released

#define FIELD(name, ...) Field<__VA_ARGS__, decltype(Checked::name), offsetof(Checked, name)>()
#define AGGREGATE(type, ...)                  \
  static_assert([] {                          \
    using Checked = type;                     \
    return begins_with<Checked>(__VA_ARGS__); \
  }())
