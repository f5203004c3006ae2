#include "driftline/nn/evaluator.hpp"

#include "sim/random.hpp"
#include "support.hpp"

namespace driftline::nn {
namespace {

std::vector<float> outputs_of(const Network& network, const Batch& inputs, const Execution& execution) {
  Batch outputs;
  const Evaluator evaluate(execution);
  evaluate(network, inputs, outputs);
  std::vector<float> values;
  for (std::size_t i = 0; i < network.outputs(); ++i)
    values.insert(values.end(), outputs.feature(i), outputs.feature(i) + inputs.samples());
  return values;
}

TEST(Evaluator, AppliesWeightsBiasesAndRectifiers) {
  const Network network{{{2, 2, {1, 2, -3, 1}, {0.5F, 0}, true}, {2, 1, {-1, 10}, {1}, false}}};
  Batch inputs;
  inputs.reshape(2, 2);
  std::ranges::copy(std::array{1.0F, -1.0F}, inputs.feature(0));
  std::ranges::copy(std::array{2.0F, 0.0F}, inputs.feature(1));
  for (const Execution& form : every_form())
    EXPECT_THAT(outputs_of(network, inputs, form), testing::ElementsAre(-4.5F, 31));
}

TEST(Evaluator, EveryFormGivesTheSameBitsForAnyShape) {
  sim::Random random{5};
  const auto numbers = [&](std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = random.normal();
    return values;
  };
  for (int round = 0; round < 20; ++round) {
    Network network;
    std::size_t width = 1 + random.below(40);
    for (int left = random.below(4); left >= 0; --left) {
      const std::size_t outputs = 1 + random.below(round == 0 ? Network::max_width : 40);
      network.layers.push_back({width, outputs, numbers(width * outputs), numbers(outputs), left > 0});
      width = outputs;
    }
    Batch inputs;
    inputs.reshape(network.inputs(), random.below(70));
    for (std::size_t i = 0; i < network.inputs(); ++i) std::ranges::copy(numbers(inputs.samples()), inputs.feature(i));
    const std::vector<float> expected = outputs_of(network, inputs, every_form().front());
    for (const Execution& form : every_form()) EXPECT_EQ(outputs_of(network, inputs, form), expected);
  }
}

}  // namespace
}  // namespace driftline::nn
