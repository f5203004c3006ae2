#include "tpc/neural/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/portable_math.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/digits.hpp"
#include "nn/dense.hpp"

namespace driftline::tpc {
namespace {

/// A peak and its window. Only exact operations make it, so that every machine takes the same path.
class Probe {
 public:
  /// A network that knows one sector gives huge values in the others, beside which any error is small. So probes go
  /// through ALICE's sectors in turn, first with a lone track and then in a crowd.
  static constexpr int sectors = 36;
  static constexpr int count = 2 * sectors;

  Probe(int number, const WindowShape& shape, const Geometry& geometry, std::mt19937& random) {
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    const auto between = [&](float low, float high) { return low + (high - low) * to_float(below(1024)) / 1024; };
    const auto row = static_cast<std::uint16_t>(below(geometry.rows()));
    const Cell peak{static_cast<std::uint8_t>(number % sectors), row,
                    static_cast<std::uint16_t>(below(geometry.pads(row))), below(16 * shape.times)};
    peak_charge = charge_steps * (8 << below(6));
    const float slope = between(-1, 1);
    const float pad_width = between(0.7F, 2);
    const float time_width = between(0.7F, 2);
    for (int line = 0; line < shape.rows; ++line) {
      const WindowPart inside = shape.inside(geometry, peak, line, max_time_bin);
      for (int pad = 0; pad < shape.pads; ++pad) {
        for (int time = 0; time < shape.times; ++time) {
          const int dr = line - shape.rows / 2;
          const int dp = pad - shape.pads / 2;
          const int dt = time - shape.times / 2;
          const float distance =
              squared((to_float(dp) - slope * to_float(dr)) / pad_width) + squared(to_float(dt) / time_width);
          float share = distance < 4 ? between(0.6F, 1) / squared(1 + distance) : 0;
          if (number >= sectors && below(5) == 0) share += between(0, 0.6F);
          const bool exists =
              pad >= inside.first_pad && pad < inside.end_pad && time >= inside.first_time && time < inside.end_time;
          charges.push_back(exists ? static_cast<int>(share * to_float(peak_charge)) : boundary_cell);
        }
      }
    }
    charges[shape.centre()] = peak_charge;
    if (shape.has_index_data) std::ranges::copy(index_data(geometry, peak), std::back_inserter(index_values));
  }

  [[nodiscard]] std::vector<float> outputs_in_floats(const nn::Network& network, float boundary_value) const {
    std::vector<float> values;
    values.reserve(network.inputs());
    for (const int charge : charges)
      values.push_back(charge == boundary_cell ? boundary_value : to_float(charge) / to_float(peak_charge));
    values.insert(values.end(), index_values.begin(), index_values.end());
    for (const nn::DenseLayer& layer : network.layers) values.resize(std::max(values.size(), layer.outputs));
    std::vector<float> spare(values.size());
    const float* outputs = nn::apply(network, values.data(), spare.data());
    return {outputs, outputs + network.outputs()};
  }

  int peak_charge;
  std::vector<int> charges;
  std::vector<float> index_values;
};

/// A quarter of a packed position's step, and a little of the largest output: integers round to a share of that.
bool agree(std::span<const float> wanted, std::span<const float> found, bool log_odds) {
  const float tolerance = (log_odds ? 1.0F / 32 : 0.25F / position_steps) +
                          nn::range_of(wanted.data(), static_cast<int>(wanted.size())) / 2048;
  return std::ranges::equal(wanted, found.first(wanted.size()),
                            [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

}  // namespace

bool follows(const FusedNetwork& fused, const nn::Network& network, const WindowShape& shape, const Geometry& geometry,
             bool log_odds) {
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): the probes must always be the same.
  for (int number = 0; number < Probe::count; ++number) {
    const Probe probe(number, shape, geometry, random);
    if (!agree(probe.outputs_in_floats(network, fused.boundary_value()),
               fused.evaluate(probe.charges, probe.peak_charge, probe.index_values), log_odds))
      return false;
  }
  return true;
}

nn::Network with_centre_folded(nn::Network network, const WindowShape& shape) {
  nn::DenseLayer& first = network.layers.front();
  for (std::size_t output = 0; output < first.outputs; ++output)
    first.biases[output] += std::exchange(first.weights[output * first.inputs + shape.centre()], 0.0F);
  return network;
}

}  // namespace driftline::tpc
