#pragma once

#include <vector>

#include "lst/job.hpp"

namespace driftline::lst {

/// Fits chains of one kind in batches, and passes on those that the chi-square cut and the classifier accept.
class Sieve {
 public:
  Sieve(const Job& job, const Classifier& classifier, std::vector<Chain>& accepted) : job_(job), classifier_(classifier), accepted_(accepted) {}

  void add(const Chain& chain) {
    waiting_.push_back(chain);
    if (waiting_.size() == batch_size) flush();
  }
  /// Must be called after the last chain.
  void flush();

 private:
  static constexpr std::size_t batch_size = 256;

  void score();

  const Job& job_;
  const Classifier& classifier_;
  std::vector<Chain>& accepted_;
  std::vector<Chain> waiting_;
  nn::Batch inputs_;
  nn::Batch outputs_;
};

}  // namespace driftline::lst
