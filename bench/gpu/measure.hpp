#pragma once

#include <algorithm>
#include <chrono>
#include <format>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string_view>

#include "driftline/execution.hpp"

namespace driftline::bench {

struct Options {
  Execution execution;
  bool quick;  ///< Small inputs and one pass: for checking, not for figures.
};

/// The least of some passes. The first also warms the finder up.
template <class Pass>
double seconds_for(const Options& options, Pass pass) {
  double least = std::numeric_limits<double>::infinity();
  for (int left = options.quick ? 1 : 10; left > 0; --left) {
    const auto start = std::chrono::steady_clock::now();
    pass();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

inline void require_same(bool same, std::string_view what) {
  if (!same) throw std::runtime_error(std::format("{} differ from the CPU's", what));
}

inline void print_row(std::string_view what, double value, std::string_view unit) {
  std::cout << std::format("| {} | {:.4g} | {} |\n", what, value, unit) << std::flush;
}

namespace for_tpc {
void measure(const Options& options);
}
namespace for_lst {
void measure(const Options& options);
}

}  // namespace driftline::bench
