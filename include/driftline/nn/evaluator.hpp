#pragma once

#include <cstddef>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/nn/network.hpp"

namespace driftline::nn {

/// Values for many samples, one feature after another, so that neighbouring samples fill a vector.
class Batch {
 public:
  /// Leaves the values unspecified.
  void reshape(std::size_t features, std::size_t samples) {
    samples_ = samples;
    stride_ = (samples + widest_vector - 1) / widest_vector * widest_vector;
    values_.resize(features * stride_);
  }

  [[nodiscard]] std::size_t samples() const { return samples_; }
  [[nodiscard]] float* feature(std::size_t index) { return values_.data() + index * stride_; }
  [[nodiscard]] const float* feature(std::size_t index) const { return values_.data() + index * stride_; }

 private:
  static constexpr std::size_t widest_vector = 16;

  std::vector<float> values_;
  std::size_t samples_ = 0;
  std::size_t stride_ = 0;
};

/// Runs networks. Sums are taken in one fixed order, so every back end and instruction set gives the same bits.
class Evaluator {
 public:
  explicit Evaluator(const Execution& execution = {});

  void operator()(const Network& network, const Batch& inputs, Batch& outputs) const {
    outputs.reshape(network.outputs(), inputs.samples());
    evaluate_(network, inputs, outputs);
  }

 private:
  void (*evaluate_)(const Network&, const Batch&, Batch&);
};

}  // namespace driftline::nn
