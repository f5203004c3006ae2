#pragma once

#include <vector>

#include "tpc/neural/cpu/kernels.hpp"

namespace driftline::tpc::cpu {

/// Runs networks on peaks, by either path, and keeps the memory for that.
class Inference {
 public:
  /// The columns lie in `outputs`, and have a line for each chosen peak.
  OutputColumns run(const ReadyNetwork& network, const NeuralKernels& kernels, const InferenceTask& task,
                    Buffer<float>& outputs);

  /// Writes a network's inputs for each chosen peak.
  void fill_tensor(const InferenceTask& task, float* tensor);

 private:
  FusedScratch fused_;
  Buffer<float> tensor_;
  std::vector<float> batch_outputs_;
  std::vector<int> inputs_of_slots_;
};

}  // namespace driftline::tpc::cpu
