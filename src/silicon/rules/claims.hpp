#pragma once

// The hit classifier weighs each proposal against the best of another track for the same hit. Hits then go to the
// tracks in the order of that score.

#include "silicon/rules/proposal.hpp"

namespace driftline::silicon {

using ClaimId = Index<struct ClaimTag>;

/// A proposal that is likely enough.
struct Claim {
  TrackId track;
  HitId hit;
  int crossing;
  float module;
  float score;
  bool is_with_leader;
};

/// Whether a track cannot have both of these hits in one layer.
DRIFTLINE_RULE bool exclude_each_other(const Claim& a, const Claim& b) {
  return a.module == b.module || !a.is_with_leader || !b.is_with_leader;
}

/// Of two proposals for one hit. The earlier wins a tie.
DRIFTLINE_RULE bool is_stronger(const Proposal& a, const Proposal& b) {
  return a.evidence != b.evidence ? a.evidence > b.evidence : &a < &b;
}

template <class F>
struct HitFeatures {
  F values[hit_features];
};

/// `rival` is null if no other track wants the hit.
DRIFTLINE_RULE HitFeatures<float> features_of(const Proposal& proposal, const Proposal* rival) {
  constexpr float no_evidence = -10;
  HitFeatures<float> features{};
  for (int i = 0; i < own_hit_features; ++i) features.values[i] = proposal.features.values[i];
  float* of_rival = features.values + own_hit_features;
  of_rival[0] = of_rival[1] = no_evidence;
  if (rival == nullptr) return features;
  of_rival[0] = maximum(rival->evidence, no_evidence);
  of_rival[1] = maximum(rival->margin, no_evidence);
  of_rival[2] = rival->is_own ? 1 : 0;
  of_rival[3] = rival->layers_beside;
  of_rival[4] = rival->track_score;
  return features;
}

/// rival_of(proposal) is as in features_of().
template <class L, class Classifier, class RivalOf, class Sink>
DRIFTLINE_RULE void grade_proposals(std::span<const Proposal> proposals, Column<TrackId, const Candidate> tracks,
                                    const RivalOf& rival_of, const Classifier& classifier, float min_score,
                                    Sink& sink) {
  const auto lanes = L::Set::first(static_cast<int>(proposals.size()));
  typename L::template Each<HitFeatures<float>> each;
  typename L::template Each<const HitFeatures<float>*> pointers;
  for (const int lane : lanes) each[lane] = features_of(proposals[lane], rival_of(proposals[lane]));
  for (int lane = 0; lane < L::count; ++lane) pointers[lane] = &each[lanes.has(lane) ? lane : 0];
  const auto score =
      classifier.template score<L>(Role::hit, L::template gather<HitFeatures>(pointers).values, lanes, [&](int lane) {
        HitList hits{1, {proposals[lane].hit}};
        for (const HitId hit : tracks[proposals[lane].track].hits) {
          if (hits.count < HitList::room) hits.add(hit);
        }
        return hits;
      });
  for (const int lane : lanes& L::set_of(score > min_score)) {
    const Proposal& proposal = proposals[lane];
    sink.add({proposal.track, proposal.hit, proposal.crossing, proposal.module, L::lane_of(score, lane),
              proposal.is_with_leader});
  }
}

/// Whether what a refinement left of a track can still be fitted.
DRIFTLINE_RULE bool spans_three_layers(const EventColumns& event, const HitList& hits) {
  int layers = 0;
  for (int place = 0; place < hits.count; ++place)
    layers += place == 0 || !(event.layer_of(hits.ids[place]) == event.layer_of(hits.ids[place - 1])) ? 1 : 0;
  return layers >= 3;
}

}  // namespace driftline::silicon
