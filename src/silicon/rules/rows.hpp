#pragma once

// What the stages hand each other. Lengths are in cm. A record of floats can be gathered into lanes.

#include "core/column.hpp"
#include "core/passing.hpp"
#include "tracking/detector/layer.hpp"
#include "tracking/fit/helix.hpp"

namespace driftline::silicon {

using tracking::Helix;
using tracking::Interval;
using tracking::LayerId;
using tracking::LayerShape;
using tracking::ModuleId;
using tracking::Vector3;

using InputId = Index<struct InputTag>;  ///< In the caller's columns.
using HitId = Index<struct HitTag>;      ///< In an order that depends on the hits alone.
using FreeId = Index<struct FreeTag>;    ///< Among those that a pass may use, in the same order.
using SeedId = Index<struct SeedTag>;
using TrackId = Index<struct TrackTag>;
using ProposalId = Index<struct ProposalTag>;

inline constexpr float cm_per_mm = 0.1F;
/// Margin: beyond any detector.
inline constexpr float furthest_hit = 2e4F;

/// A layer as a cylinder or a disk. A point on it has a `place`, z or for a disk r, and the other one as its `depth`.
template <class F>
struct Sheet {
  LayerShape<F> shape;  ///< Its thickness is half the spread of the sensors' depths.
  F material;           ///< In radiation lengths, at normal incidence.
  F turn_variance;      ///< The largest of any hit: around the beam line,
  F place_variance;
  F depth_variance;
};

template <class F>
struct Sensor {
  Vector3<F> u;
  Vector3<F> v;
  F cells_per_slope_u;  ///< How many more cells a track crosses for each step along u per step along the normal.
  F cells_per_slope_v;  ///< Both are 0 where that is not known.
};

template <class F>
struct Hit {
  Vector3<F> position;
  F variance_u;
  F variance_v;
  F more_cells_u;  ///< Beyond its first; negative if that is not known.
  F more_cells_v;
  F module;
};

/// Where a hit is on its layer.
struct Coordinates {
  float phi;
  float place;
  float depth;
  LayerId layer;
};

/// Three layers that tracks cross in turn.
struct Link {
  LayerId inner;
  LayerId middle;
  LayerId outer;
  int layers_before;  ///< The least that such a track has crossed.
  Interval places;    ///< In the middle layer.
};

struct Seed {
  HitId hits[3];
  int layers_before;
  float score;  ///< A logit, as every score is here.
};

/// From the inside out, with those of one layer together.
struct HitList {
  static constexpr int room = 31;

  int count;
  HitId ids[room];

  DRIFTLINE_RULE void add(HitId hit) { ids[count++] = hit; }
  [[nodiscard]] DRIFTLINE_RULE const HitId* begin() const { return ids; }
  [[nodiscard]] DRIFTLINE_RULE const HitId* end() const { return ids + count; }
  DRIFTLINE_RULE void reverse() {
    for (int first = 0, last = count - 1; first < last; ++first, --last) {
      const HitId swapped = ids[first];
      ids[first] = ids[last];
      ids[last] = swapped;
    }
  }
};

/// Enough of a track state to start a filter afresh.
template <class F>
struct Start {
  Helix<F> helix;
  F charge_over_p;
  F variances[5];
  F roughness;  ///< How much more it scatters than a pion is expected to.
};

/// How the hits of one sweep agreed with it.
template <class F>
struct Agreement {
  F layers;
  F evidence;
  F least_evidence;
  F chi2;  ///< Each hit adds log2(1 + its own).
  F worst_chi2;
  F shape_chi2;
  F worst_shape_chi2;
  F cluster_length;
  F holes;           ///< Before its last hit,
  F trailing_holes;  ///< and after it.
  F ambiguity;       ///< Other hits that would have done.
};

struct Candidate {
  HitList hits;
  Start<float> outer;  ///< At its outermost hit.
  Agreement<float> outwards;
  float seed_score;
  float impact_variance;  ///< What its pass assumed of a prompt track, and else 0.
  float evidence;         ///< Of both sweeps.
  float score;
  bool is_firm;  ///< Then its hits are not free.
};

}  // namespace driftline::silicon
