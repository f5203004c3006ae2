#pragma once

// Greedy ambiguity resolution: contenders are taken best first, and each that stands claims its hits and its seed. One
// falls if others hold its seed or too many of its hits. Only those that stand can veto.
// docs/lst-derivations.md#ambiguity-resolution

#include "lst/rules/grading.hpp"

namespace driftline::lst {

/// By kind, and within a kind by grade.
DRIFTLINE_RULE std::uint64_t rank_of(ChainKind kind, const Grade& grade) {
  constexpr int grade_bits = 33;
  return static_cast<std::uint64_t>(kind) << grade_bits | priority_of(grade);
}

DRIFTLINE_RULE Contender contender_of(const EventColumns& event, ChainKind kind, ChainId chain) {
  const Chains& chains = event.chains(kind);
  return {rank_of(kind, chains.grades[chain]), kind, chain,
          kind == ChainKind::seed ? as_seed(chain) : chains.parts[chain].seed};
}

/// By score and length, and before any bare seed.
DRIFTLINE_RULE Contender contender_of(const EventColumns& event, TrackId id) {
  const TrackRow& track = event.tracks[id];
  DRIFTLINE_EXPECT(track.passed);
  const int hits = track.hit_count + (track.seed.exists() ? event.seed_hits[track.seed].count : 0);
  const float worth = track.score + event.settings.hit_worth * to_float(hits);
  return {rising_bits(-worth), track.built_as, track.chain, track.seed, id};
}

/// Of a bare seed that has been scored.
DRIFTLINE_RULE Contender bare_contender_of(const EventColumns& event, Place refit) {
  const TrackRow& row = event.refits[refit];
  return {rank_of(row.built_as, {row.score, event.seeds().grades[row.chain].tight}),
          row.built_as,
          row.chain,
          row.seed,
          TrackId::none(),
          refit};
}

DRIFTLINE_RULE const Fit<float>& fit_of(const EventColumns& event, const Contender& own) {
  return own.track.exists() ? event.tracks[own.track].fit : event.chains(own.built_as).fits[own.chain];
}

/// Only in the final stage.
DRIFTLINE_RULE const TrackRow& row_of(const EventColumns& event, const Contender& own) {
  if (own.track.exists()) return event.tracks[own.track];
  return event.refits[own.refit];
}

/// A chain's or a track's, from the inside out.
class StubList {
 public:
  DRIFTLINE_RULE explicit StubList(std::span<const HitOnTrack> hits) : hits_(hits.data()), size_(hits.size()) {}
  DRIFTLINE_RULE StubList(const EventColumns& event, const Contender& own) {
    if (own.track.exists()) {
      *this = StubList(event.track_hits[own.track]);
    } else if (own.built_as != ChainKind::seed) {
      chain_ = &event.chains(own.built_as).parts[own.chain];
      mini_doublets_ = &event.mini_doublets;
      size_ = chain_->length;
    }
  }

  [[nodiscard]] DRIFTLINE_RULE int size() const { return static_cast<int>(size_); }
  DRIFTLINE_RULE const Stub& operator[](int index) const {
    if (chain_ == nullptr) return hits_[index];
    return (*mini_doublets_)[chain_->mini_doublets[index]];
  }

  template <class Visit>
  DRIFTLINE_RULE void for_each_hit(Visit visit) const {
    for (int index = 0; index < size(); ++index) {
      for (const HitId hit : (*this)[index].hits) {
        if (hit.exists()) visit(hit);
      }
    }
  }

 private:
  const HitOnTrack* hits_ = nullptr;
  const ChainParts* chain_ = nullptr;
  const Column<MiniDoubletId, Stub>* mini_doublets_ = nullptr;
  std::size_t size_ = 0;
};

DRIFTLINE_RULE ClaimId claim_on(const EventColumns& /*event*/, HitId hit) { return {hit.value}; }
DRIFTLINE_RULE ClaimId claim_on(const EventColumns& event, SeedId seed) { return {event.x.rows.bound + seed.value}; }
DRIFTLINE_RULE ClaimId claim_on(const EventColumns& event, SeedHitId hit) {
  return {event.x.rows.bound + event.seed_hits.rows.bound + hit.value};
}
DRIFTLINE_RULE Rows<ClaimId> all_claims(const EventColumns& event) {
  return {claim_on(event, SeedHitId{event.seed_hit_rows.bound}).value};
}

template <class Visit>
DRIFTLINE_RULE void for_each_claim(const EventColumns& event, SeedId seed, const StubList& stubs, Visit visit) {
  stubs.for_each_hit([&](HitId hit) { visit(claim_on(event, hit)); });
  if (!seed.exists()) return;
  visit(claim_on(event, seed));
  const SeedHits& own = event.seed_hits[seed];
  for (int hit = 0; hit < own.count; ++hit) visit(claim_on(event, own.hits[hit]));
}

template <class IsClaimed>
DRIFTLINE_RULE int claimed_hits_of(const EventColumns& event, SeedId id, IsClaimed is_claimed) {
  const SeedHits& seed = event.seed_hits[id];
  int claimed = 0;
  for (int hit = 0; hit < seed.count; ++hit) claimed += is_claimed(claim_on(event, seed.hits[hit])) ? 1 : 0;
  // A track claims the outer hits that it has found, whether or not its own seed has them.
  return claimed == 0 && seed.outer.exists() && is_claimed(claim_on(event, seed.outer)) ? 1 : claimed;
}

template <class IsClaimed>
DRIFTLINE_RULE bool is_ruled_out(const EventColumns& event, const Contender& own, IsClaimed is_claimed) {
  if (own.seed.exists() && is_claimed(claim_on(event, own.seed))) return true;
  int hits = 0;
  int claimed = 0;
  StubList(event, own).for_each_hit([&](HitId hit) {
    ++hits;
    claimed += is_claimed(claim_on(event, hit)) ? 1 : 0;
  });
  if (hits > 0) return to_float(claimed) > event.settings.max_shared_fraction * to_float(hits);
  const int accepted = own.refit.exists() ? event.refits[own.refit].near.shared_hits : 0;
  return event.settings.clean_seeds &&
         claimed_hits_of(event, own.seed, is_claimed) > maximum(accepted, event.settings.max_shared_pixel_hits);
}

/// Whether a seed may yet stand bare, once the tracks are chosen. In a jet's core particles share pixel hits, and a
/// classifier can tell those seeds from fakes.
template <class IsClaimed>
DRIFTLINE_RULE bool is_left_over(const EventColumns& event, SeedId seed, bool has_classifier, IsClaimed is_claimed) {
  constexpr float stiffness = 3;  // Tuned, in min_pt: softer particles bend out of a jet's core.
  const Settings& settings = event.settings;
  const Grade& grade = event.seeds().grades[as_chain(seed)];
  if (grade.duplicate || !(grade.tight || settings.triplet_seeds) || is_claimed(claim_on(event, seed))) return false;
  const bool may_share =
      has_classifier && stiffness * magnitude(event.seeds().fits[as_chain(seed)].curvature) < event.cuts.max_curvature;
  return !settings.clean_seeds ||
         claimed_hits_of(event, seed, is_claimed) <=
             settings.max_shared_pixel_hits + (may_share ? settings.scored_shared_pixel_hits : 0);
}

DRIFTLINE_RULE bool passes_inside(const EventColumns& event, SeedId seed) {
  return magnitude(event.seeds().fits[as_chain(seed)].cot) > event.steepest_cot;
}

DRIFTLINE_RULE std::uint32_t merit_of(const EventColumns& event, SeedId seed) {
  return static_cast<std::uint32_t>(~priority_of(event.seeds().grades[as_chain(seed)]) >> 1);
}

/// A particle that passes inside the outer tracker crosses so many pixel layers that it leaves several seeds. One of
/// those is worth a fit only if it is the best on all its hits but one. best_on(hit) gives the highest merit_of() among
/// the seeds that are left over.
template <class BestOn>
DRIFTLINE_RULE bool is_worth_a_fit(const EventColumns& event, SeedId seed, BestOn best_on) {
  const SeedHits& own = event.seed_hits[seed];
  int leads = 0;
  for (int hit = 0; hit < own.count; ++hit) leads += best_on(own.hits[hit]) <= merit_of(event, seed) ? 1 : 0;
  return leads + 1 >= own.count || !event.settings.clean_seeds || !passes_inside(event, seed);
}

/// In the final stage, whether it also vetoes worse ones on its helix.
DRIFTLINE_RULE bool vetoes_by_helix(const Contender& own, const Settings& settings) {
  return own.track.exists() || settings.clean_seeds;
}

}  // namespace driftline::lst
