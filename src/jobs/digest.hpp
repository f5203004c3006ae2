#pragma once

#include <cstdint>
#include <format>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>

#include "driftline/nn/network.hpp"

namespace driftline::jobs {

/// Fowler, Noll and Vo's hash FNV-1a, in 64 bits.
class Digest {
 public:
  /// Numbers, pairs and ranges of them, and networks.
  template <class... Values>
  Digest& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }
  [[nodiscard]] std::string text() const { return std::format("{:016x}", state_); }

 private:
  template <class T>
  void add_one(const T& value) {
    constexpr std::uint64_t prime = 0x100000001b3;
    if constexpr (std::is_arithmetic_v<T>) {
      for (const std::byte byte : std::as_bytes(std::span(&value, 1)))
        state_ = (state_ ^ std::to_integer<std::uint64_t>(byte)) * prime;
    } else if constexpr (std::ranges::range<T>) {
      add_one(std::uint64_t{std::ranges::size(value)});
      for (const auto& element : value) add_one(element);
    } else if constexpr (std::is_same_v<T, nn::Network>) {
      for (const nn::DenseLayer& layer : value.layers) {
        add(layer.weights, layer.biases, layer.rectified);
        if (layer.leak != 0) add(layer.leak);
      }
      add_one(value.metadata);
    } else {
      add(value.first, value.second);
    }
  }

  std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace driftline::jobs
