#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "driftline/lst/candidate.hpp"
#include "driftline/tracking/helix.hpp"

// The intermediate objects, as a Request exports them. Each collection has a canonical order that follows from the
// hits' positions, not from their order in the input. Curvatures are in 1/cm and positive anticlockwise; cot is dz over
// transverse path.

namespace driftline::lst {

/// One hit in each sensor of a module. The anchor is in the sensor with the shorter cells, or else the inner one.
struct MiniDoublet {
  std::int32_t module;               ///< In Geometry::modules().
  std::array<std::int32_t, 2> hits;  ///< Anchor and partner, in the event's hits.
};

/// The line between a segment's anchors, and what its mini-doublets say of the arc over it.
template <class F>
struct Chord {
  F x;  ///< A unit vector.
  F y;
  F length;
  F cot;
  F curvature;
  F direction_variance;
  F cot_variance;
  F curvature_variance;
};

struct Segment {
  std::int32_t inner;
  std::int32_t outer;
  Chord<float> chord;
  float cost;  ///< A chi-square, by which the worst go first in a dense core.
};

using tracking::Direction;
using tracking::Fit;

inline constexpr int max_chain_length = 5;

/// A pLS, T3, T5, pT3 or pT5: a seed, mini-doublets, or both.
struct Chain {
  std::array<std::int32_t, 2> constituents;  ///< As in Candidate.
  std::int32_t seed = -1;                    ///< Among the pLS.
  int length = 0;
  std::array<std::int32_t, max_chain_length> mini_doublets{};
  Fit<float> fit{};
  float score = 0;         ///< Higher is better.
  bool tight = false;      ///< Good enough to stand alone. For a pLS: it has four hits.
  bool duplicate = false;  ///< A better one of its type has most of its hits.
};

/// A track's hits in one module: as a mini-doublet, but one of them may be -1.
using Crossing = MiniDoublet;

/// A chain with all the hits that were found along its helix.
struct Track {
  ChainKind built_as;
  std::int32_t index;  ///< In that collection.
  std::int32_t seed = -1;
  std::vector<Crossing> crossings;  ///< From the inside out.
  int hit_count = 0;
  /// The layers that it crossed without leaving a hit: before its first hit, between, and after its last.
  std::array<int, 3> holes{};
  Fit<float> fit{};
  float score = 0;
  bool passed = false;  ///< The chi-square cut and the classifier accept it.
};

struct Objects {
  std::vector<MiniDoublet> mini_doublets;
  std::vector<Segment> segments;
  std::vector<Chain> triplets;
  std::vector<Chain> quintuplets;
  std::vector<Chain> seeds;
  std::vector<Chain> seeded_quintuplets;
  std::vector<Chain> seeded_triplets;
  std::vector<Track> tracks;              ///< Only with the default cleaning.
  std::vector<std::int32_t> input_seeds;  ///< For each pLS, its index in the event's seeds.
  /// The seeds that no track has claimed, fitted to their own hits if they have them. Only with the default cleaning,
  std::vector<Track> bare_seeds;
  /// as are these: each pair that might be one track with a kink, with the fit and the holes of its inner part.
  std::vector<Track> kinked_tracks;

  [[nodiscard]] const std::vector<Chain>& of_kind(ChainKind kind) const {
    return *std::array{&seeded_quintuplets, &seeded_triplets, &quintuplets, &triplets,
                       &seeds}[static_cast<std::size_t>(kind)];
  }
};

}  // namespace driftline::lst
