#include <cmath>
#include <numeric>

#include "driftline/sim/tpc/simulation.hpp"
#include "tpc/neural/fused_network.hpp"
#include "tpc/random_frames.hpp"
#include "tpc/scripted_runner.hpp"

namespace driftline::tpc {
namespace {

Geometry random_chambers(Random& random) {
  std::vector<PadRow> rows(one_of(random, {1, 3, 6}));
  int chamber = 0;
  for (PadRow& row : rows) {
    row.pads = 1 + random.below(one_of(random, {4, 40, 40, 100}));
    row.chamber = chamber += static_cast<int>(random.chance(0.2));
  }
  return Geometry(rows);
}

NeuralSettings random_neural_settings(Random& random) {
  return {.window_rows = random.below(3),
          .window_pads = one_of(random, {0, 1, 3, 4, 9}),
          .window_times = one_of(random, {0, 1, 3, 8}),
          .index_data = random.chance(0.5),
          .boundary_value = one_of(random, {-1.0F, 0.0F, 0.3F}),
          .class_threshold = one_of(random, {0.5F, 0.3F}),
          .logits = random.chance(0.5),
          .classify = random.chance(0.8),
          .centre_of_gravity = random.chance(0.2),
          .suppress_noise = random.chance(0.7),
          .share_charges = random.chance(0.3),
          .flags_from_sharing = random.chance(0.7),
          .batch_size = 1 + random.below(1000)};
}

nn::Network random_network(Random& random, std::size_t inputs, std::size_t outputs) {
  nn::Network network;
  for (int left = random.below(3); left >= 0; --left) {
    const std::size_t width = left == 0 ? outputs : one_of(random, {3, 16, 17, 40, 81});
    nn::DenseLayer layer{inputs, width, std::vector<float>(inputs * width), std::vector<float>(width), left > 0};
    for (float& weight : layer.weights) weight = 2 * random.normal() / std::sqrt(static_cast<float>(inputs));
    for (float& bias : layer.biases) bias = random.normal() + 0.5F;
    network.layers.push_back(std::move(layer));
    inputs = width;
  }
  return network;
}

std::vector<float> in_floats(const nn::Network& network, std::span<const float> inputs) {
  std::vector<float> values(inputs.begin(), inputs.end());
  for (const nn::DenseLayer& layer : network.layers) {
    std::vector<float> next(layer.outputs);
    for (std::size_t output = 0; output < layer.outputs; ++output) {
      const float sum =
          std::inner_product(values.begin(), values.end(), &layer.weights[output * layer.inputs], layer.biases[output]);
      next[output] = layer.rectified ? std::max(sum, 0.0F) : sum;
    }
    values = std::move(next);
  }
  return values;
}

/// On the fused path, or on a runner that answers a few of its inputs with a NaN.
nn::Model random_model(Random& random, std::size_t inputs, std::size_t outputs) {
  if (random.chance(0.7)) return {"of the test", random_network(random, inputs, outputs)};
  return scripted({one_of<std::size_t>(random, {1, 3, 7}), inputs, outputs}, [outputs](std::span<const float> sample) {
    const float sum = std::accumulate(sample.begin(), sample.end(), 0.0F);
    std::vector<float> values(outputs);
    for (std::size_t i = 0; i < outputs; ++i) values[i] = 1 + 3 * std::sin(sum * static_cast<float>(i + 1));
    if (values.front() > 3.9F) values.back() = NAN;
    return values;
  });
}

Networks random_networks(Random& random, std::size_t inputs) {
  Networks networks;
  if (random.chance(0.85)) networks.classifier = random_model(random, inputs, one_of(random, {1, 2, 3, 3, 20}));
  if (random.chance(0.85)) networks.regressor = random_model(random, inputs, one_of(random, {5, 7}));
  if (networks.regressor && random.chance(0.7)) networks.pair_regressor = random_model(random, inputs, 10);
  return networks;
}

TEST(TpcNeuralEquivalence, EveryFormGivesTheReferenceResult) {
  Summary seen;
  Result result;
  PackedResult packed;
  for (std::uint64_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    Random random{seed};
    const Geometry geometry = random_chambers(random);
    Settings settings = random_settings(random);
    settings.neural = random_neural_settings(random);
    const Calibration calibration = random_calibration(random, geometry);
    const Networks networks = random_networks(random, settings.neural.inputs());
    const bool labelled = random.chance(0.3);
    const Request request{.digit_states = random.chance(0.3), .windows = random.chance(0.5)};
    const std::vector<Digits> orders = in_several_orders(random_digits(random, geometry), labelled, random);
    const DigitView digits = orders[seed % orders.size()].view();

    const ClusterFinder reference(geometry, settings, calibration, {.backend = Backend::reference}, networks);
    const Result expected = reference.find(orders.back().view(), request);
    const PackedResult expected_packed = reference.find_packed(digits);
    seen += expected.summary;
    for (const Execution& execution : every_form()) {
      if (execution.backend == Backend::reference) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << name_of(execution));
      const ClusterFinder finder(geometry, settings, calibration, execution, networks);
      finder.find_into(result, digits, request);
      expect_same(result, expected);
      finder.find_into(packed, digits);
      expect_same(packed, expected_packed);
    }
  }
  for (const std::size_t count : {seen.clusters, seen.rejected_peaks, seen.double_peaks, seen.non_finite_outputs}) {
    EXPECT_GT(count, 100) << "the frames no longer cover every case: " << seen.text();
  }
}

TEST(TpcNeuralEquivalence, ShippedNetworksGiveTheSameClustersInEveryForm) {
  const Networks networks = Networks::shipped();
  const Geometry geometry = Geometry::rectangular(8, 40);
  const sim::TpcFrame frame = sim::simulate_tpc(geometry, {.occupancy = 0.25F, .time_bins = 250});
  std::optional<Result> expected;
  for (const Execution& execution : every_form()) {
    const Result found = ClusterFinder(geometry, networks.adapt(), {}, execution, networks).find(frame.digits.view());
    if (!expected) expected = found;
    expect_same(found, *expected);
    EXPECT_GT(found.summary.double_peaks, 10);
    EXPECT_EQ(found.summary.networks, "fused path: classifier, regressor, pair regressor");
  }
}

TEST(TpcNeuralEquivalence, IntegersStayCloseToFloats) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random{seed};
    const NeuralSettings settings = random_neural_settings(random);
    const WindowShape shape(settings);
    const nn::Network network = random_network(random, shape.inputs(), 5);
    const int peak = one_of(random, {64, 1000, 16383});
    std::vector<int> charges(shape.cells());
    std::vector<float> inputs(shape.inputs(), 0.4F);
    for (int cell = 0; cell < shape.cells(); ++cell) {
      charges[cell] = one_of(random, {0, 0, boundary_cell, random.below(peak + 1)});
      inputs[cell] = charges[cell] == boundary_cell ? settings.boundary_value
                                                    : static_cast<float>(charges[cell]) / static_cast<float>(peak);
    }
    std::vector<float> found = FusedNetwork(network, shape, settings.boundary_value)
                                   .evaluate(charges, peak, std::span(inputs).subspan(charges.size()));
    found.resize(network.outputs());
    // A position is packed in steps of 0.016.
    EXPECT_THAT(found, testing::Pointwise(testing::FloatNear(0.004F), in_floats(network, inputs))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace driftline::tpc
