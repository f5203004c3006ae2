#include "nn/normalisation.hpp"

#include <cfloat>
#include <cmath>
#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::nn {
namespace {

float finite_weight(double value) {
  if (!(std::abs(value) <= FLT_MAX)) throw InputError("the normalisation makes a weight that is not finite");
  return static_cast<float>(value);
}

void require_width(std::size_t own, std::size_t wanted) {
  if (own != wanted) throw InputError(std::format("the normalisation has {} values where {} are needed", own, wanted));
}

}  // namespace

Normalisation::Normalisation(const Learned& learned) {
  for (const auto* list : {&learned.shifts, &learned.means, &learned.variances})
    require_width(list->size(), learned.scales.size());
  for (std::size_t unit = 0; unit < learned.scales.size(); ++unit) {
    factors_.push_back(learned.scales[unit] / std::sqrt(double{learned.variances[unit]} + learned.epsilon));
    offsets_.push_back(learned.shifts[unit] - factors_.back() * learned.means[unit]);
  }
}

Normalisation::Normalisation(std::vector<double> factors, std::vector<double> offsets)
    : factors_(std::move(factors)), offsets_(std::move(offsets)) {}

void Normalisation::join(const Normalisation& next) {
  require_width(next.factors_.size(), factors_.size());
  for (std::size_t unit = 0; unit < factors_.size(); ++unit) {
    factors_[unit] *= next.factors_[unit];
    offsets_[unit] = offsets_[unit] * next.factors_[unit] + next.offsets_[unit];
  }
}

void Normalisation::follow(DenseLayer& layer) const {
  require_width(factors_.size(), layer.outputs);
  for (std::size_t i = 0; i < layer.weights.size(); ++i)
    layer.weights[i] = finite_weight(layer.weights[i] * factors_[i / layer.inputs]);
  for (std::size_t output = 0; output < layer.outputs; ++output)
    layer.biases[output] = finite_weight(layer.biases[output] * factors_[output] + offsets_[output]);
}

void Normalisation::precede(DenseLayer& layer) const {
  require_width(factors_.size(), layer.inputs);
  for (std::size_t output = 0; output < layer.outputs; ++output) {
    double bias = layer.biases[output];
    for (std::size_t input = 0; input < layer.inputs; ++input) {
      float& weight = layer.weights[output * layer.inputs + input];
      bias += weight * offsets_[input];
      weight = finite_weight(weight * factors_[input]);
    }
    layer.biases[output] = finite_weight(bias);
  }
}

}  // namespace driftline::nn
