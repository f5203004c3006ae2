#pragma once

// Fits and networks, in batches that fill vectors and stay in the cache.

#include <vector>

#include "core/executor.hpp"
#include "driftline/nn/evaluator.hpp"
#include "lst/cpu/kernel_table.hpp"
#include "lst/models.hpp"

namespace driftline::lst::cpu {

/// What a finder has chosen for its processor.
struct Tools {
  const KernelTable& kernels;
  FollowingKernel follow;
  nn::Evaluator evaluator;
  const Models& models;
};

class NetworkBatch {
 public:
  /// On inputs_of(sample) for each of `count` samples.
  template <class InputsOf>
  void evaluate(const Tools& tools, NetworkRole role, std::size_t count, InputsOf inputs_of) {
    inputs_.reshape(tools.models[role].inputs(), count);
    for (std::size_t sample = 0; sample < count; ++sample) {
      const auto values = inputs_of(sample);
      for (std::size_t input = 0; input < values.size(); ++input) inputs_.feature(input)[sample] = values[input];
    }
    tools.evaluator(tools.models[role], inputs_, outputs_);
  }
  [[nodiscard]] float output(std::size_t sample, std::size_t index) const { return outputs_.feature(index)[sample]; }

 private:
  nn::Batch inputs_;
  nn::Batch outputs_;
};

/// Chains that own their memory.
struct ChainLists {
  std::vector<ChainParts> parts;
  std::vector<Fit<float>> fits;
  std::vector<Grade> grades;

  void clear();
  Chains columns() { return {column_of<ChainId>(parts), column_of<ChainId>(fits), column_of<ChainId>(grades)}; }
};

void append(ChainLists& to, const ChainLists& more);

/// Passes on the chains of one kind that the chi-square cut and the classifier accept.
class FitAndSelect {
 public:
  FitAndSelect(const Tools& tools, const EventColumns& event, ChainKind kind, ChainLists& accepted)
      : tools_(tools), event_(event), kind_(kind), accepted_(accepted) {}

  void add(const ChainParts& chain) {
    parts_[count_++] = chain;
    if (count_ == batch_size) flush();
  }
  /// Must be called after the last chain.
  void flush();

 private:
  static constexpr std::size_t batch_size = 192;

  const Tools& tools_;
  const EventColumns& event_;
  ChainKind kind_;
  ChainLists& accepted_;
  std::size_t count_ = 0;
  std::array<ChainParts, batch_size> parts_;
  NetworkBatch batch_;
};

}  // namespace driftline::lst::cpu
