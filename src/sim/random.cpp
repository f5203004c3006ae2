#include "sim/random.hpp"

#include <numbers>
#include <vector>

namespace driftline::sim {

const float* Random::normal_quantiles() {
  static const std::vector<float> table = [] {
    std::vector<float> quantiles(std::size_t{1} << quantile_bits);
    const std::size_t half = quantiles.size() / 2;
    double x = 0;
    for (std::size_t step = 0; step < half; ++step) {
      const double inside = (static_cast<double>(step) + 0.5) / static_cast<double>(half);
      // Newton's method on erf, starting from the quantile before.
      for (int round = 0; round < 6; ++round)
        x += (inside - std::erf(x)) * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi);
      quantiles[half + step] = static_cast<float>(x * std::numbers::sqrt2);
      quantiles[half - 1 - step] = -quantiles[half + step];
    }
    return quantiles;
  }();
  return table.data();
}

}  // namespace driftline::sim
