#pragma once

#include <vector>

#include "driftline/nn/network.hpp"

namespace driftline::nn {

/// A batch normalisation after training, which is linear and so folds into a layer beside it. Everything throws
/// InputError for sizes that do not fit, or results that are not finite.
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

  void follow(DenseLayer& layer) const;
  void precede(DenseLayer& layer) const;

 private:
  std::vector<double> factors_;
  std::vector<double> offsets_;
};

}  // namespace driftline::nn
