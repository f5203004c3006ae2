#pragma once

// A pass's candidates compete with each other, and with the tracks so far.

#include "silicon/rules/ambiguity.hpp"
#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

/// The tracks so far, and then the new candidates.
struct Contenders {
  Column<TrackId, const Candidate> earlier;
  Column<TrackId, const Candidate> later;

  [[nodiscard]] Rows<Place> rows() const { return {earlier.rows.bound + later.rows.bound}; }
  DRIFTLINE_RULE const Candidate& operator[](Place place) const {
    const int first_later = earlier.rows.count();
    return place.value < first_later ? earlier[TrackId{place.value}] : later[TrackId{place.value - first_later}];
  }
};

struct ShareFewHits {
  static constexpr bool one_rival_suffices = false;

  Contenders tracks;
  Rows<HitId> hits;
  bool will_refine;
  Column<Place, std::uint8_t> accepted;

  [[nodiscard]] Rows<HitId> keys() const { return hits; }
  template <class Visit>
  DRIFTLINE_RULE void for_each_key(Place track, Visit visit) const {
    for (const HitId hit : tracks[track].hits) visit(hit);
  }
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(Place track) const { return priority_of(tracks[track]); }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(Place place, const Rivals& rivals) const {
    const Candidate& track = tracks[place];
    if (track.is_firm) return false;
    int shared = 0;
    for (const HitId hit : track.hits) shared += rivals.any_on(hit, [](Place /*rival*/) { return true; }) ? 1 : 0;
    return shared > most_shared_hits(track, will_refine);
  }
  DRIFTLINE_RULE void prefetch(Place track) const { driftline::prefetch(&tracks[track]); }
  DRIFTLINE_RULE void settle(Place track, bool is_accepted) const { accepted[track] = is_accepted ? 1 : 0; }
};

struct KeepAccepted {
  Contenders tracks;
  Column<Place, const std::uint8_t> accepted;
  float firm_score;

  template <class Sink>
  DRIFTLINE_RULE void operator()(Place place, Sink& sink) const {
    if (accepted[place] == 0) return;
    Candidate track = tracks[place];
    track.is_firm = track.is_firm || track.score > firm_score;
    sink.add(track);
  }
};

template <class Runner>
void resolve_ambiguities(Runner& run, const DetectorView& detector, const Pass& pass,
                         Column<TrackId, Candidate> candidates, Reconstruction& state) {
  const Contenders tracks{state.tracks.read_only(), candidates.read_only()};
  const auto accepted = run.template column<std::uint8_t>(tracks.rows());
  run.select(tracks.rows(), ShareFewHits{tracks, state.event.hits.rows, detector.refines, accepted});
  state.tracks = run.template collect<Candidate, TrackId>(tracks.rows(),
                                                          KeepAccepted{tracks, accepted.read_only(), pass.firm_score})
                     .items;
}

}  // namespace driftline::silicon
