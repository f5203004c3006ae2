#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

#include "driftline/execution.hpp"

namespace released {

/// FNV-1a over values, each widened to 64 bits, so that neither padding nor an integer's width counts.
class Hash {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  template <class Value>
  void add(const Value& value) {
    if constexpr (std::ranges::range<Value>) {
      add(std::ranges::size(value));
      for (const auto& element : value) add(element);
    } else if constexpr (std::is_floating_point_v<Value>) {
      add(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    } else {
      const auto bits = static_cast<std::uint64_t>(value);
      for (int shift = 0; shift < 64; shift += 8) state_ = (state_ ^ ((bits >> shift) & 0xFF)) * 0x100000001B3;
    }
  }

  std::uint64_t state_ = 0xCBF29CE484222325;
};

/// A line of stage_hashes.txt.
struct Stage {
  std::string name;
  std::size_t count;
  std::uint64_t hash;

  friend bool operator==(const Stage&, const Stage&) = default;
};

template <class Objects, class AddFields>
Stage stage_of(const std::string& name, const Objects& objects, AddFields add_fields) {
  Hash hash;
  for (const auto& object : objects) add_fields(hash, object);
  return {name, std::ranges::size(objects), hash.value()};
}

/// One stored input under one set of options, with its stages in the order in which they are made.
struct Run {
  std::string name;
  std::vector<Stage> stages;
};

inline std::filesystem::path stored(const std::string& name) {
  return std::filesystem::path(DRIFTLINE_RELEASED_DATA) / name;
}

/// The reference takes only the smallest events.
std::vector<Run> tracking_runs(driftline::Backend backend);
std::vector<Run> tpc_runs(driftline::Backend backend);

}  // namespace released
