#include "driftline/nn/evaluator.hpp"

#include <array>

#include "core/dispatch.hpp"
#include "nn/dense.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/evaluator.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::nn::HWY_NAMESPACE {
using driftline::HWY_NAMESPACE::Floats;
namespace {

HWY_FLATTEN void evaluate(const Network& network, const Batch& inputs, Batch& outputs) {
  std::array<Floats, Network::max_width> values;
  std::array<Floats, Network::max_width> spare;
  for (std::size_t sample = 0; sample < inputs.samples(); sample += Floats::count) {
    for (std::size_t i = 0; i < network.inputs(); ++i) values[i] = Floats::load(inputs.feature(i) + sample);
    const Floats* results = apply(network, values.data(), spare.data());
    for (std::size_t i = 0; i < network.outputs(); ++i) results[i].store(outputs.feature(i) + sample);
  }
}

constexpr auto kernels = evaluate;

}  // namespace
}  // namespace driftline::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::nn {
namespace {

void evaluate_one_by_one(const Network& network, const Batch& inputs, Batch& outputs) {
  std::array<float, Network::max_width> values{};
  std::array<float, Network::max_width> spare{};
  for (std::size_t sample = 0; sample < inputs.samples(); ++sample) {
    for (std::size_t i = 0; i < network.inputs(); ++i) values[i] = inputs.feature(i)[sample];
    const float* results = apply(network, values.data(), spare.data());
    for (std::size_t i = 0; i < network.outputs(); ++i) outputs.feature(i)[sample] = results[i];
  }
}

auto evaluator_for(const Execution& execution) {
  if (execution.backend == Backend::reference) return evaluate_one_by_one;
  DRIFTLINE_RETURN_KERNELS_FOR(execution.instruction_set);
}

}  // namespace

Evaluator::Evaluator(const Execution& execution) : evaluate_(evaluator_for(execution)) {}

}  // namespace driftline::nn
#endif
