#pragma once

// Every track proposes hits anew, and each hit goes to one of them.

#include "silicon/rules/ambiguity.hpp"
#include "silicon/rules/claims.hpp"
#include "silicon/rules/proposer.hpp"
#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct Propose {
  using Item = Proposal;

  EventColumns event;
  HitGrid all;
  Column<TrackId, const Candidate> tracks;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<TrackId> range, const Classifier& /*classifier*/, Sink& sink) const {
    for (TrackId first = range.first; first < range.stop; first = first + L::count)
      Proposer<L, HitGrid>(event, all, first, vector_at<L>(tracks, first, range)).run(sink);
  }
};

struct AddToHit {
  Column<ProposalId, const Proposal> proposals;

  template <class Sink>
  DRIFTLINE_RULE void operator()(ProposalId id, Sink& sink) const {
    sink.add(proposals[id].hit, id);
  }
};

struct RivalOf {
  Column<ProposalId, const Proposal> proposals;
  Groups<HitId, ProposalId> by_hit;

  DRIFTLINE_RULE const Proposal* operator()(const Proposal& own) const {
    const Proposal* best = nullptr;
    for (const ProposalId id : by_hit[own.hit]) {
      const Proposal& other = proposals[id];
      if (!(other.track == own.track) && (best == nullptr || is_stronger(other, *best))) best = &other;
    }
    return best;
  }
};

struct GradeProposals {
  using Item = Claim;

  RivalOf rival_of;
  Column<TrackId, const Candidate> tracks;
  float min_score;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<ProposalId> range, const Classifier& classifier, Sink& sink) const {
    for (ProposalId first = range.first; first < range.stop; first = first + L::count)
      grade_proposals<L>(vector_at<L>(rival_of.proposals, first, range), tracks, rival_of, classifier, min_score, sink);
  }
};

/// A claim holds its hit, and its track's crossing of that layer.
struct AwardHits {
  static constexpr bool one_rival_suffices = true;

  Column<ClaimId, const Claim> claims;
  Rows<HitId> hits;
  Rows<TrackId> tracks;
  Column<ClaimId, std::uint8_t> awarded;

  [[nodiscard]] Rows<Place> keys() const { return {hits.bound + tracks.bound * most_crossings}; }
  [[nodiscard]] DRIFTLINE_RULE Place crossing_of(const Claim& claim) const {
    return {hits.bound + claim.track.value * most_crossings + claim.crossing};
  }
  template <class Visit>
  DRIFTLINE_RULE void for_each_key(ClaimId id, Visit visit) const {
    visit(Place{claims[id].hit.value});
    visit(crossing_of(claims[id]));
  }
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(ClaimId id) const { return priority_of(claims[id].score); }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(ClaimId id, const Rivals& rivals) const {
    const Claim& own = claims[id];
    return rivals.any_on(Place{own.hit.value}, [](ClaimId /*rival*/) { return true; }) ||
           rivals.any_on(crossing_of(own), [&](ClaimId rival) { return exclude_each_other(own, claims[rival]); });
  }
  DRIFTLINE_RULE void prefetch(ClaimId id) const { driftline::prefetch(&claims[id]); }
  DRIFTLINE_RULE void settle(ClaimId id, bool accepted) const { awarded[id] = accepted ? 1 : 0; }
};

struct TrackOfClaim {
  DRIFTLINE_RULE TrackId operator()(const Claim& claim) const { return claim.track; }
};

struct TakeAwardedHits {
  EventColumns event;
  Column<TrackId, const Candidate> tracks;
  Column<ClaimId, const Claim> claims;
  Ranges<TrackId, ClaimId> by_track;
  Column<ClaimId, const std::uint8_t> awarded;

  template <class Sink>
  DRIFTLINE_RULE void operator()(TrackId id, Sink& sink) const {
    Candidate track = tracks[id];
    track.hits.count = 0;
    for (const ClaimId claim : by_track[id]) {
      if (awarded[claim] != 0 && track.hits.count < HitList::room) track.hits.add(claims[claim].hit);
    }
    if (spans_three_layers(event, track.hits)) sink.add(track);
  }
};

template <class Runner>
void refine(Runner& run, const DetectorView& detector, Reconstruction& state) {
  const auto tracks = state.tracks.read_only();
  const Rows<HitId> hits = state.event.hits.rows;
  const auto proposals =
      run.template in_lanes<ProposalId>(tracks.rows, Propose{state.event, state.all, tracks}).read_only();
  const RivalOf rival_of{proposals, run.template group<ProposalId>(hits, proposals.rows, AddToHit{proposals})};
  const auto claims =
      run.template in_lanes<ClaimId>(proposals.rows, GradeProposals{rival_of, tracks, detector.min_hit_score})
          .read_only();
  const auto awarded = run.template column<std::uint8_t>(claims.rows);
  run.select(claims.rows, AwardHits{claims, hits, tracks.rows, awarded});
  const TakeAwardedHits take{state.event, tracks, claims, run.ranges(tracks.rows, claims, TrackOfClaim{}),
                             awarded.read_only()};
  state.tracks = run.template collect<Candidate, TrackId>(tracks.rows, take).items;
}

}  // namespace driftline::silicon
