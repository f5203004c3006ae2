#pragma once

#include "driftline/lst/track_finder.hpp"
#include "lst/rules/detector_view.hpp"
#include "lst/rules/input.hpp"
#include "tracking/fit/measurement.hpp"

namespace driftline::lst {

struct Tally {
  Pruned pruned;
  SeedCounts seeds;
  std::size_t hits_off_sensor;
  std::size_t hits_on_other_sensor;
  std::size_t wide_clusters;
  std::uint32_t seed_impact_reach;  ///< The bits of a float: the largest impact_reach_of() among the seeds.
};

/// The detector and what has been built of one event so far, in the host's memory or a GPU's. Each stage adds its
/// columns; none changes its length afterwards.
struct EventColumns : DetectorView {
  Column<Place, Tally> tally;  ///< One.

  Column<HitId, const std::uint32_t> sensor_ids;
  Column<HitId, const float> x;
  Column<HitId, const float> y;
  Column<HitId, const float> z;
  InputSeeds input_seeds;
  bool has_stale_sizes;  ///< Whoever added or dropped hits may not have known of their sizes.
  Column<HitId, const std::uint16_t> cluster_size;  ///< These four may be empty.
  Column<Place, const float> pixel_x;
  Column<Place, const float> pixel_y;
  Column<Place, const float> pixel_z;
  Vector3<float> beam_spot;

  // Within a sensor hits are in no set order, so whatever chooses among them breaks ties by precedes().
  Column<HitId, SensorId> sensor_of;
  Ranges<SensorId, LocalHitId> hits_in;
  Column<LocalHitId, HitId> input_hit;
  Column<LocalHitId, float> across;
  Column<LocalHitId, float> along;

  Column<SeedId, InputSeedId> input_seed;
  Column<SeedId, SeedState<float>> seed_states;
  Column<SeedId, Direction> seed_direction;
  Column<SeedId, SeedHits> seed_hits;
  Rows<SeedHitId> seed_hit_rows;
  Column<Place, SeedId> kept_seeds;  ///< These two have those that are no duplicates.
  DirectionGrid<ChainId> seed_grid;

  Column<Place, HitPair> hit_pairs;
  Ranges<ModuleId, Place> hit_pairs_in;

  Column<Place, FollowedTrack> followed_seeds;
  Column<ClaimId, std::uint8_t> claims;  ///< By the tracks so far.

  Column<MiniDoubletId, Stub> mini_doublets;  ///< The pairs that those have left.
  Ranges<ModuleId, MiniDoubletId> mini_doublets_in;
  Column<MiniDoubletId, Measurement<float>> measurements;

  Column<SegmentId, SegmentRow> segments;
  Ranges<MiniDoubletId, SegmentId> segments_from;
  Ranges<MiniDoubletId, ChainId> triplets_from;
  std::array<Chains, chain_kinds.size()> chains_by_kind;

  Column<TrackId, TrackRow> tracks;
  Groups<TrackId, HitOnTrack> track_hits;

  Column<Place, FollowedTrack> refits;  ///< The bare seeds, or what cms-2025 chose.
  Column<Place, KinkRow> kinks;
  Column<Place, CandidateRow> candidates;
  Column<Place, Stub> candidate_stubs;

  DRIFTLINE_RULE Chains& chains(ChainKind kind) { return chains_by_kind[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] DRIFTLINE_RULE const Chains& chains(ChainKind kind) const {
    return chains_by_kind[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] DRIFTLINE_RULE const Chains& seeds() const { return chains(ChainKind::seed); }
  /// Only its address may be taken outside a functor.
  [[nodiscard]] DRIFTLINE_RULE Tally& counts() const { return *tally.data; }

  [[nodiscard]] DRIFTLINE_RULE Vector3<float> position_of(HitId hit) const { return {x[hit], y[hit], z[hit]}; }

  [[nodiscard]] DRIFTLINE_RULE const Surroundings<float>& surroundings_of(MiniDoubletId id) const {
    return module_surroundings[mini_doublets[id].module];
  }

  /// Orders hits whatever their order in the input, unless two lie in the very same place.
  [[nodiscard]] DRIFTLINE_RULE bool precedes(HitId a, HitId b) const {
    if (x[a] != x[b]) return x[a] < x[b];
    if (y[a] != y[b]) return y[a] < y[b];
    return z[a] != z[b] ? z[a] < z[b] : a < b;
  }
};

/// It is read where it lies.
inline void take_input(EventColumns& event, const EventInput& input) {
  event.sensor_ids = column_of<HitId>(input.sensor);
  event.x = column_of<HitId>(input.x);
  event.y = column_of<HitId>(input.y);
  event.z = column_of<HitId>(input.z);
  event.input_seeds = {{static_cast<int>(input.seed_count())}, column_of<InputSeedId>(input.seeds), input.seed_columns};
  event.has_stale_sizes = !input.cluster_size.empty() && input.cluster_size.size() != input.x.size();
  event.cluster_size = {input.cluster_size.data(),
                        {event.has_stale_sizes ? 0 : static_cast<int>(input.cluster_size.size())}};
  const Rows<Place> pixel_hits{event.settings.pixel_hits ? static_cast<int>(input.pixel_x.size()) : 0};
  event.pixel_x = {input.pixel_x.data(), pixel_hits};
  event.pixel_y = {input.pixel_y.data(), pixel_hits};
  event.pixel_z = {input.pixel_z.data(), pixel_hits};
  event.beam_spot = input.beam_spot;
}

inline EventColumns with_input(const DetectorView& detector, const EventInput& input) {
  EventColumns event{detector};
  take_input(event, input);
  return event;
}

}  // namespace driftline::lst
