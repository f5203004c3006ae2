#include <set>

#include "lst/reference/steps.hpp"
#include "lst/rules/duplicates.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/grading.hpp"
#include "lst/rules/quintuplet.hpp"
#include "lst/rules/seed_match.hpp"
#include "lst/rules/triplet.hpp"

namespace driftline::lst::reference {
namespace {

struct Proposal {
  ChainParts parts;
  float cost;
};

struct Accepted {
  ChainParts parts;
  Fit<float> fit;
  Grade grade;
};

/// Fits the cheapest proposals, and gives those that pass.
std::vector<Accepted> fit_and_select(const Store& event, ChainKind kind, const std::vector<Proposal>& proposals,
                                     int most, std::size_t& pruned) {
  const NetworkRole classifier = classifier_of(kind);
  std::vector<Accepted> accepted;
  for (const auto& [parts, cost] : cheapest_of(proposals, most, pruned)) {
    const Fit<float> fit = fit_of(event, parts);
    if (!fits_well(fit, degrees_of_freedom(parts), event)) continue;
    const float score = event.setup.models.has(classifier) ? event.evaluate(classifier, inputs_of(event, parts, fit))[0]
                                                           : plain_score(fit, degrees_of_freedom(parts));
    if (const auto [passed, grade] = judgement_of(event, kind, fit, score); passed)
      accepted.push_back({parts, fit, grade});
  }
  return accepted;
}

void keep_chains(Store& event, ChainKind kind, std::span<const Accepted> chains) {
  const auto column = [&]<class T>(T Accepted::* member) {
    std::vector<T> values(chains.size());
    std::ranges::transform(chains, values.begin(), member);
    return event.keep<ChainId>(std::move(values));
  };
  event.chains(kind) = {column(&Accepted::parts), column(&Accepted::fit), column(&Accepted::grade)};
}

/// Joins each of the chosen `chains` to each free seed that lies on its helix.
template <class MayTakeSeed>
void attach_seeds(Store& event, ChainKind kind, const Chains& chains, MayTakeSeed may_take_one,
                  const std::set<SeedId>& taken) {
  const float sigmas = event.settings.seed_sigmas;
  EveryOne<SeedId> free_seeds;
  for (const ChainId seed : event.seeds().rows()) {
    if (!event.seeds().grades[seed].duplicate && !taken.contains(as_seed(seed)) &&
        !event.claimed.contains(claim_on(event, as_seed(seed))))
      free_seeds.members.push_back({direction_of(event.seeds().fits[seed]), as_seed(seed)});
  }
  std::vector<Accepted> joined;
  for (const ChainId chain : chains.rows()) {
    if (!may_take_one(chain)) continue;
    const Fit<float>& fit = chains.fits[chain];
    std::vector<Proposal> proposals;
    for_each_near(free_seeds, direction_of(fit), seed_window_of(fit, sigmas), [&](SeedId seed) {
      const Verdict<float> verdict = matches(fit, event.seeds().fits[as_chain(seed)], sigmas);
      if (verdict.accepted) proposals.push_back({seeded_chain_of(chains, chain, seed), verdict.cost});
    });
    append(joined, fit_and_select(event, kind, proposals, event.settings.max_seeds_per_chain,
                                  event.counts().pruned.seeded_chains));
  }
  keep_chains(event, kind, joined);
  flag_duplicates(event, kind);
}

template <class HitsOf>
void flag_in_turn(const Chains& chains, int least_shared, HitsOf hits_of) {
  std::vector<ChainId> best_first;
  for (const ChainId id : chains.rows()) best_first.push_back(id);
  std::ranges::stable_sort(best_first, {}, [&](ChainId id) { return priority_of(chains.grades[id]); });
  std::vector<decltype(hits_of(ChainId{}))> kept;
  for (const ChainId id : best_first) {
    const auto own = hits_of(id);
    chains.grades[id].duplicate =
        std::ranges::any_of(kept, [&](const auto& better) { return shared_hits(own, better) >= least_shared; });
    if (!chains.grades[id].duplicate) kept.push_back(own);
  }
}

}  // namespace

void flag_duplicates(const Store& event, ChainKind kind) {
  const Chains& chains = event.chains(kind);
  const int least_shared = duplicate_hits_of(kind, event.settings);
  if (kind == ChainKind::seed) {
    flag_in_turn(chains, least_shared,
                 [&](ChainId id) { return names_of(event.input_seeds[event.input_seed[as_seed(id)]]); });
  } else {
    flag_in_turn(chains, least_shared, [&](ChainId id) { return hits_of(event, chains.parts[id]); });
  }
}

void build_triplets(Store& event) {
  std::size_t& pruned = event.counts().pruned.triplets;
  std::vector<std::vector<Accepted>> by_start;
  for (const MiniDoubletId start : event.mini_doublets.rows) {
    std::vector<Accepted> triplets;
    for (const SegmentId inner : event.segments_from[start]) {
      std::vector<Proposal> proposals;
      for (const SegmentId outer : event.segments_from[event.segments[inner].to]) {
        const Verdict<float> verdict = continues(event.segments[inner].chord, event.segments[outer].chord, event.cuts);
        if (verdict.accepted) proposals.push_back({triplet_of(event, inner, outer), verdict.cost});
      }
      append(triplets,
             fit_and_select(event, ChainKind::triplet, proposals, event.settings.max_triplets_per_segment, pruned));
    }
    by_start.push_back(best_of(triplets, event.settings.max_triplets_per_mini_doublet, pruned,
                               [](const Accepted& a, const Accepted& b) { return a.grade.score > b.grade.score; }));
  }
  const auto all = event.keep_lists<MiniDoubletId, ChainId>(by_start);
  keep_chains(event, ChainKind::triplet, all.items.all());
  event.triplets_from = all.ranges;
}

void build_quintuplets(Store& event) {
  const Chains& triplets = event.chains(ChainKind::triplet);
  std::vector<Accepted> quintuplets;
  for (const ChainId inner : triplets.rows()) {
    std::vector<Proposal> proposals;
    for (const ChainId outer : event.triplets_from[triplets.parts[inner].mini_doublets[2]]) {
      const Verdict<float> verdict = continues(event, inner, outer);
      if (verdict.accepted) proposals.push_back({quintuplet_of(event, inner, outer), verdict.cost});
    }
    append(quintuplets, fit_and_select(event, ChainKind::quintuplet, proposals,
                                       event.settings.max_quintuplets_per_triplet, event.counts().pruned.quintuplets));
  }
  keep_chains(event, ChainKind::quintuplet, quintuplets);
  flag_duplicates(event, ChainKind::quintuplet);
}

void build_seeded_quintuplets(Store& event) {
  const Chains& quintuplets = event.chains(ChainKind::quintuplet);
  attach_seeds(event, ChainKind::seeded_quintuplet, quintuplets,
               [&](ChainId id) { return !quintuplets.grades[id].duplicate; }, {});
}

void build_seeded_triplets(Store& event) {
  const Chains& seeded = event.chains(ChainKind::seeded_quintuplet);
  std::set<SeedId> taken_seeds;
  std::set<MiniDoubletId> taken;
  for (const ChainId id : seeded.rows()) {
    if (seeded.grades[id].duplicate) continue;
    taken_seeds.insert(seeded.parts[id].seed);
    taken.insert(seeded.parts[id].mini_doublets.begin(), seeded.parts[id].mini_doublets.end());
  }
  const Chains& triplets = event.chains(ChainKind::triplet);
  const auto is_left = [&](ChainId id) {
    return may_take_seed(event, triplets.parts[id], [&](MiniDoubletId part) { return taken.contains(part); });
  };
  attach_seeds(event, ChainKind::seeded_triplet, triplets, is_left, taken_seeds);
}

}  // namespace driftline::lst::reference
