#include <map>

#include "silicon/reference/by_merit.hpp"
#include "silicon/reference/store.hpp"
#include "silicon/rules/ambiguity.hpp"
#include "silicon/rules/claims.hpp"
#include "silicon/rules/proposer.hpp"

namespace driftline::silicon::reference {
namespace {

List<Claim> claims_of(const DetectorView& detector, const HostClassifier& classifier, const Store& store) {
  const auto tracks = column_of<TrackId>(store.tracks);
  List<Proposal> proposals;
  for (const TrackId track : tracks.rows)
    Proposer<OneLane, EveryHit>(store.event, store.all, track, {&tracks[track], 1}).run(proposals);

  std::vector<std::vector<const Proposal*>> for_hit(store.hits.size());
  for (const Proposal& proposal : proposals) for_hit[proposal.hit.value].push_back(&proposal);
  const auto rival_of = [&](const Proposal& own) {
    const Proposal* best = nullptr;
    for (const Proposal* other : for_hit[own.hit.value]) {
      if (other->track != own.track && (best == nullptr || is_stronger(*other, *best))) best = other;
    }
    return best;
  };
  List<Claim> claims;
  for (const Proposal& proposal : proposals)
    grade_proposals<OneLane>({&proposal, 1}, tracks, rival_of, classifier, detector.min_hit_score, claims);
  return claims;
}

}  // namespace

void refine(const DetectorView& detector, const HostClassifier& classifier, Store& store) {
  std::vector<bool> is_awarded(store.hits.size());
  std::map<std::pair<int, int>, std::vector<Claim>> in_crossing;
  const List<Claim> awarded = accepted_by_merit(
      claims_of(detector, classifier, store), [](const Claim& claim) { return priority_of(claim.score); },
      [&](const Claim& claim) {
        std::vector<Claim>& beside = in_crossing[{claim.track.value, claim.crossing}];
        if (is_awarded[claim.hit.value] ||
            std::ranges::any_of(beside, [&](const Claim& other) { return exclude_each_other(claim, other); }))
          return false;
        is_awarded[claim.hit.value] = true;
        beside.push_back(claim);
        return true;
      });
  for (Candidate& track : store.tracks) track.hits.count = 0;
  for (const Claim& claim : awarded) {
    HitList& hits = store.tracks[claim.track.value].hits;
    if (hits.count < HitList::room) hits.add(claim.hit);
  }
  std::erase_if(store.tracks, [&](const Candidate& track) { return !spans_three_layers(store.event, track.hits); });
}

}  // namespace driftline::silicon::reference
