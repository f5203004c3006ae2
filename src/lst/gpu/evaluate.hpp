#pragma once

#include "core/column.hpp"
#include "gpu/pass.hpp"
#include "nn/gpu/float_network.hpp"

namespace driftline::lst::on_gpu {

using nn::on_gpu::FloatNetwork;

/// The step `evaluate`. A thread makes each object's inputs, and the whole block runs the network on them.
template <class Id, class Work>
struct Evaluate {
  static constexpr int threads = FloatNetwork::threads;
  static constexpr int resident_blocks = 1;
  struct Shared {
    FloatNetwork::Shared network;
    bool is_taken[FloatNetwork::most_samples];
  };

  FloatNetwork network;
  Work work;
  Rows<Id> rows;
  gpu::Span<const gpu::Status> status;

  DRIFTLINE_RULE void operator()(const gpu::Block<threads>& block, Shared& shared) const {
    const Id first{block.index * network.samples()};
    if (status[0].outcome != gpu::Outcome::complete || !(first < rows.end())) return;
    block.for_each(network.samples(), [&](int sample) {
      shared.is_taken[sample] = first + sample < rows.end() && work.takes(first + sample);
      if (!shared.is_taken[sample]) return;
      float* to = network.inputs_of(shared.network, sample);
      DRIFTLINE_UNROLL
      for (const float input : work.inputs(first + sample)) *to++ = input;
    });
    network.evaluate(block, shared.network, [&](int sample) { return shared.is_taken[sample]; });
    block.for_each(network.samples(), [&](int sample) {
      if (!shared.is_taken[sample]) return;
      std::array<float, Work::outputs> outputs;
      const float* from = network.outputs_of(shared.network, sample);
      for (float& output : outputs) output = *from++;
      work.store(first + sample, outputs);
    });
  }
};

}  // namespace driftline::lst::on_gpu
