#pragma once

#include <cstddef>
#include <memory>

#include "driftline/lst/track_finder.hpp"

namespace driftline::lst {

/// Finds the material that makes the scatter of tracks likeliest. docs/lst-derivations.md#estimating-the-material
class MaterialEstimator {
 public:
  /// More would cost time and gain little.
  static constexpr std::size_t max_tracks = 30'000;

  /// The finder's own material is the starting point, and stays where no track tells otherwise.
  explicit MaterialEstimator(TrackFinder finder);
  MaterialEstimator(MaterialEstimator&&) noexcept;
  MaterialEstimator& operator=(MaterialEstimator&&) noexcept;
  ~MaterialEstimator();

  /// For what that finder found in `event`: a muon or a pion born at `vertex` with `momentum`, with no other's hit. It
  /// passes over those that are stiff, short or kinked, and all beyond max_tracks.
  void add(const EventView& event, const Candidate& candidate, const Vector3<float>& vertex,
           const Vector3<float>& momentum);
  /// How many it has taken.
  [[nodiscard]] std::size_t tracks() const;
  [[nodiscard]] Material estimate() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftline::lst
