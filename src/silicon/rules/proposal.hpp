#pragma once

#include "silicon/rules/classifier.hpp"

namespace driftline::silicon {

/// What the hit classifier sees of a hit and one track.
template <class F>
struct OwnHitFeatures {
  F values[own_hit_features];
};

/// That a hit is a track's.
struct Proposal {
  TrackId track;
  HitId hit;
  int crossing;  ///< Which of the track's layers, from the inside out.
  float module;
  float evidence;
  float margin;         ///< Its evidence over that of the best hit that excludes it.
  float layers_beside;  ///< With hits of the track's, on the side that has fewer.
  float track_score;
  bool is_own;          ///< The track has it now.
  bool is_with_leader;  ///< The best in its layer, or one that overlaps with that.
  OwnHitFeatures<float> features;
};

/// One track's.
struct ProposalList {
  static constexpr int room = 96;

  int count;
  Proposal proposals[room];
};

}  // namespace driftline::silicon
