#pragma once

#include <vector>

#include "lst/job.hpp"

namespace driftline::lst {

/// Follows a chain's helix through every layer and takes up the hits on its way: in layers that the chain lacks, and in
/// the modules that overlap its own. It assumes nothing of where the track began.
class Grower {
 public:
  explicit Grower(const Job& job) : job_(job) {}

  /// The track is not yet fitted.
  Track grow(ChainKind kind, std::int32_t index);
  /// Starts loading what growing `chain` will read first.
  void prefetch(const Chain& chain) const;

 private:
  /// A layer on the helix.
  struct Stop {
    float path;
    const Layer* layer;
    std::int32_t mini_doublet;  ///< The chain's, or -1.
  };
  struct Found {
    float path;
    Crossing crossing;
  };

  void start_at_seed(const Chain& chain);
  void grow_inwards(const Chain& chain);
  void plan_stops(const Chain& chain);
  /// False once the helix is not worth following further.
  bool explore(const Layer& layer);
  void visit_own(std::int32_t mini_doublet);
  bool search_layer(const Layer& layer, std::int32_t own_module);
  void travel(float path);
  void take(const Site<float>& site, const Vector3<float>& normal);

  const Job& job_;
  Trajectory<float> filter_{};
  Scattering<float> scattering_{};
  float travelled_ = 0;
  int holes_in_a_row_ = 0;
  std::vector<Stop> stops_;
  std::vector<Found> found_;
  std::vector<float> holes_;  ///< By path.
  std::vector<std::pair<float, std::int32_t>> nearby_;
};

}  // namespace driftline::lst
