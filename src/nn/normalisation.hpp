#pragma once

#include <vector>

#include "driftline/nn/network.hpp"

namespace driftline::nn {

/// A factor and an offset for each value, as a batch normalisation has after training. It folds into a layer beside
/// it. Everything throws InputError for sizes that do not fit, or results that are not finite.
class Normalisation {
 public:
  struct Learned {
    std::vector<float> scales;
    std::vector<float> shifts;
    std::vector<float> means;
    std::vector<float> variances;
    float epsilon;
  };

  explicit Normalisation(const Learned& learned);
  Normalisation(std::vector<double> factors, std::vector<double> offsets);

  /// Makes this one do the work of `next` too.
  void join(const Normalisation& next);
  void follow(DenseLayer& layer) const;
  void precede(DenseLayer& layer) const;

 private:
  std::vector<double> factors_;
  std::vector<double> offsets_;
};

}  // namespace driftline::nn
