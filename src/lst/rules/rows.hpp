#pragma once

// What the stages make. None of it is public: lst/export.hpp fills driftline/lst/objects.hpp from it.

#include <array>

#include "driftline/lst/objects.hpp"
#include "tracking/detector/direction_grid.hpp"
#include "tracking/detector/layer.hpp"
#include "tracking/fit/track_fit.hpp"
#include "tracking/follow/kink.hpp"

namespace driftline::lst {

using namespace tracking;  // NOLINT(google-build-using-namespace): this engine is written in its words.

using SensorId = Index<struct SensorTag>;      ///< Twice its module, and one more if it holds partners.
using HitId = Index<struct HitTag>;            ///< In the input.
using LocalHitId = Index<struct LocalHitTag>;  ///< Among the hits grouped by sensor.
using InputSeedId = Index<struct InputSeedTag>;
using SeedId = Index<struct SeedTag>;        ///< Among the seeds that are used, the pLS.
using SeedHitId = Index<struct SeedHitTag>;  ///< Equal for equal hits, and otherwise without meaning.
using MiniDoubletId = Index<struct MiniDoubletTag>;
using SegmentId = Index<struct SegmentTag>;
using ChainId = Index<struct ChainTag>;  ///< Among those of one kind.
using TrackId = Index<struct TrackTag>;
using ClaimId = Index<struct ClaimTag>;  ///< Numbered through the outer hits, the seeds and the seeds' hits.

DRIFTLINE_RULE SensorId anchors_of(ModuleId module) { return {2 * module.value}; }
DRIFTLINE_RULE SensorId partners_of(ModuleId module) { return {2 * module.value + 1}; }
DRIFTLINE_RULE ModuleId module_of(SensorId sensor) { return {sensor.value / 2}; }
/// A pLS is also a chain of the kind `seed`.
DRIFTLINE_RULE ChainId as_chain(SeedId seed) { return {seed.value}; }
DRIFTLINE_RULE SeedId as_seed(ChainId chain) { return {chain.value}; }

/// A particle's hits in one module. A mini-doublet has both; a track may lack either.
struct Stub {
  ModuleId module;
  std::array<HitId, 2> hits;  ///< Anchor and partner.
};

/// An anchor and a partner that make a mini-doublet.
struct HitPair {
  LocalHitId from;
  LocalHitId to;
  float cost;
  ModuleId module;
};

/// The same once it has been chosen.
struct OrderedPair {
  LocalHitId from;
  LocalHitId to;
  std::uint32_t fingerprint;  ///< Of their positions.
  ModuleId module;
};

struct SegmentRow {
  MiniDoubletId from;
  MiniDoubletId to;
  Chord<float> chord;
  float cost;
};

/// A pLS's distinct hits. A duplicate has none.
struct SeedHits {
  int count;
  std::array<SeedHitId, 4> hits;
  HitId outer = HitId::none();  ///< One of them once more, if it is in the outer tracker.
};

struct ChainParts {
  std::array<std::int32_t, 2> constituents;  ///< As in Candidate.
  SeedId seed = SeedId::none();
  int length = 0;
  std::array<MiniDoubletId, max_chain_length> mini_doublets{};
};

/// As in Chain.
struct Grade {
  float score;
  bool tight;
  bool duplicate;
};

/// All of one kind.
struct Chains {
  Column<ChainId, ChainParts> parts;
  Column<ChainId, Fit<float>> fits;
  Column<ChainId, Grade> grades;

  [[nodiscard]] DRIFTLINE_RULE Rows<ChainId> rows() const { return parts.rows; }
};

struct HitOnTrack : Stub {
  float path;
};

/// What following a chain gives; as in TrackRow.
struct FollowedChain {
  int module_count;
  int hit_count;
  std::array<int, 3> holes;
  float evidence;
  Helix<float> loose_end;
  const HitOnTrack* room;
};

struct Neighbourhood {
  int seeds;
  int shared_hits;       ///< Of its own, those that tracks hold.
  float taken_distance;  ///< To the most alike of the seeds that tracks hold: in eta and z0,
  float taken_turn;      ///< and in azimuth.
};

/// As Track, with its hits in a list of their own.
struct TrackRow {
  ChainKind built_as;
  ChainId chain;
  SeedId seed;
  int module_count;
  int hit_count;
  std::array<int, 3> holes;
  Fit<float> fit;
  float score;
  bool passed;
  bool is_refit;           ///< It was not followed, and has its chain's fit unless a better one is found.
  int pixel_hits;          ///< In its fit.
  float evidence;          ///< The merits of the hits that it gained.
  Neighbourhood near;      ///< Of a bare seed.
  Helix<float> loose_end;  ///< At its last hit if it has a seed, and else at its first.
  FitDetails<float> details;
};

/// A track with the room that holds its hits.
struct FollowedTrack : TrackRow {
  const HitOnTrack* room;

  [[nodiscard]] DRIFTLINE_RULE std::span<const HitOnTrack> hits() const {
    return {room, static_cast<std::size_t>(module_count)};
  }
};

/// A chain or a track that may be chosen.
struct Contender {
  std::uint64_t priority;
  ChainKind built_as;
  ChainId chain;
  SeedId seed;
  TrackId track = TrackId::none();  ///< None for a chain as it was built,
  Place refit = Place::none();      ///< which in the final stage has this.
  Place kink = Place::none();       ///< If it goes on beyond one.
};

/// A candidate with a seed and one without, which may be one particle.
struct KinkRow {
  Contender inner;
  TrackId outer;
  Kink kink;
  int inner_modules;  ///< Those that come before the outer part.
  int hit_count;      ///< Of both together.
  float score;
  bool passed;
};

/// A Candidate's stubs follow those of the one before.
struct CandidateRow {
  ChainKind built_as;
  ChainId chain;
  std::array<std::int32_t, 2> constituents;
  InputSeedId seed;
  int module_count;
  int hit_count;
  Fit<float> fit;
  PerigeeCovariance<float> covariance;
  int degrees_of_freedom;
  float kink_radius;
  float curvature_after_kink;
};

}  // namespace driftline::lst
