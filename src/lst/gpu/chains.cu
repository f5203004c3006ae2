#include "lst/gpu/best_pairs.hpp"
#include "lst/gpu/duplicates.hpp"
#include "lst/gpu/scoring.hpp"
#include "lst/rules/chains.hpp"

namespace driftline::lst::on_gpu {
namespace {

struct ChainSites {
  std::span<const Measurement<float>> measurements;
  const Chain& chain;

  DRIFTLINE_RULE const Measurement<float>& operator[](int index) const {
    return measurements[chain.mini_doublets[index]];
  }
};

/// Makes each pair's chain, fits it and scores it.
struct FitAndSelect {
  EventColumns scene;
  Scorer scorer;
  ChainKind kind;
  std::span<const Segment> segments;
  List<Pair> pairs;
  List<Chain> chains;
  List<bool> passed;

  [[nodiscard]] DRIFTLINE_RULE Chain chain_of(const Pair& pair) const {
    const auto all = [&](ChainKind part) { return scene.chains[static_cast<std::size_t>(part)]; };
    if (kind == ChainKind::triplet) return triplet_of(pair, segments);
    if (kind == ChainKind::quintuplet) return quintuplet_of(pair, all(ChainKind::triplet));
    return seeded_chain_of(pair, all(kind == ChainKind::seeded_triplet ? ChainKind::triplet : ChainKind::quintuplet));
  }

  DRIFTLINE_RULE void operator()(int index) const {
    Chain chain = chain_of(pairs[index]);
    const ChainSites measurements{scene.measurements, chain};
    chain.fit = fit_helix(measurements, chain.length, measurements[chain.length / 2].position,
                          chain.seed < 0 ? nullptr : &scene.seed_states[chain.seed], scene.cuts);
    passed[index] = false;
    if (!fits_well(chain, scene.settings, scene.cuts)) return;
    const float eta = eta_of(chain.fit.cot);
    chain.score = score_by(scorer, scene, chain);
    chain.tight = chain.score >= scorer.tight.at(eta);
    passed[index] = chain.score >= scorer.loose.at(eta) && (chain.tight || kind != ChainKind::seeded_triplet);
    chains[index] = chain;
  }
};

FitAndSelect sift(Work& work, ChainKind kind, const Scorer& scorer, const List<Pair>& pairs) {
  const FitAndSelect sieve{work.scene,
                           scorer,
                           kind,
                           work.segments.items.view(),
                           pairs,
                           work.pass.list<Chain>(pairs.count),
                           work.pass.list<bool>(pairs.count)};
  work.pass.for_each(pairs.count, sieve);
  return sieve;
}

void keep_those_that_pass(Work& work, ChainKind kind, const Scorer& scorer, const List<Pair>& pairs,
                          int duplicate_hits) {
  const FitAndSelect sieve = sift(work, kind, scorer, pairs);
  const List<Chain> chains = sieve.chains;
  const List<bool> passed = sieve.passed;
  work.set(kind, gpu::collect<Chain>(work.pass, pairs.count, [=] DRIFTLINE_HOST_DEVICE(int index, Sink<Chain>& sink) {
             if (passed[index]) sink.add(chains[index]);
           }));
  flag_duplicates(work, kind, duplicate_hits);
}

/// Offers a T5, or a T3, the seeds on its helix. For a T3, the last two say what pT5s have taken.
struct OfferSeeds {
  EventColumns scene;
  DirectionGrid directions;
  Span<const Tally> tally;
  List<Chain> outer;
  Span<std::uint8_t> taken_seeds;
  Span<std::uint8_t> taken_mini_doublets;

  DRIFTLINE_RULE void operator()(int index, BestPairs& best) const {
    const Chain& chain = outer[index];
    const bool is_triplet = chain.length == 3;
    if (chain.duplicate || (is_triplet && !may_take_seed(chain, scene, taken_mini_doublets.view()))) return;
    for_each_seed_on(chain.fit, scene, directions, std::bit_cast<float>(tally[0].largest_seed_impact),
                     [&](std::int32_t seed, float cost) {
                       if (!is_triplet || taken_seeds[seed] == 0) best.add({seed, index, cost});
                     });
  }
};

}  // namespace

void build_triplets(Work& work) {
  const Settings& settings = work.scene.settings;
  const Cuts cuts = work.scene.cuts;
  const List<Segment> segments = work.segments;
  const Ranges segments_from = work.segments_from;
  const auto pairs = best_pairs(work, segments.count, settings.max_triplets_per_segment, &Pruned::triplets,
                                [=] DRIFTLINE_HOST_DEVICE(int inner, BestPairs& best) {
                                  const Range next = segments_from[segments[inner].outer];
                                  for (int outer = next.first; outer < next.end; ++outer) {
                                    const Verdict<float> verdict =
                                        continues(segments[inner].chord, segments[outer].chord, cuts);
                                    if (verdict.accepted) best.add({inner, outer, verdict.cost});
                                  }
                                });
  const FitAndSelect sieve = sift(work, ChainKind::triplet, work.tables.triplet, pairs);
  const List<Chain> chains = sieve.chains;
  const List<bool> passed = sieve.passed;
  const auto kept = best_pairs(work, work.mini_doublets.count, settings.max_triplets_per_mini_doublet,
                               &Pruned::triplets, [=] DRIFTLINE_HOST_DEVICE(int first, BestPairs& best) {
                                 const int end = pairs.first_of(segments_from[first].end);
                                 for (int index = pairs.first_of(segments_from[first].first); index < end; ++index) {
                                   if (passed[index]) best.add({first, index, -chains[index].score});
                                 }
                               });
  const auto triplets = work.pass.list<Chain>(kept.count);
  work.pass.for_each(kept.count, [=] DRIFTLINE_HOST_DEVICE(int index) { triplets[index] = chains[kept[index].outer]; });
  work.set(ChainKind::triplet, triplets);
  work.triplets_from = {kept.starts.view()};
}

void build_quintuplets(Work& work) {
  const Settings& settings = work.scene.settings;
  const Cuts cuts = work.scene.cuts;
  const List<Chain> triplets = work.of_kind(ChainKind::triplet);
  const Ranges triplets_from = work.triplets_from;
  const auto pairs = best_pairs(work, triplets.count, settings.max_quintuplets_per_triplet, &Pruned::quintuplets,
                                [=] DRIFTLINE_HOST_DEVICE(int inner, BestPairs& best) {
                                  const Range next = triplets_from[triplets[inner].mini_doublets[2]];
                                  for (int outer = next.first; outer < next.end; ++outer) {
                                    if (continues(triplets[inner].fit, triplets[outer].fit, cuts))
                                      best.add({inner, outer, quintuplet_cost(triplets[inner], triplets[outer])});
                                  }
                                });
  keep_those_that_pass(work, ChainKind::quintuplet, work.tables.quintuplet, pairs, settings.duplicate_quintuplet_hits);
}

void build_seeded_quintuplets(Work& work) {
  const Settings& settings = work.scene.settings;
  const OfferSeeds offer{work.scene, work.seed_directions, work.tally, work.of_kind(ChainKind::quintuplet), {}, {}};
  keep_those_that_pass(work, ChainKind::seeded_quintuplet, work.tables.seeded,
                       best_pairs(work, offer.outer.count, settings.max_seeds_per_chain, &Pruned::seeded_chains, offer),
                       settings.duplicate_seeded_quintuplet_hits);
}

void build_seeded_triplets(Work& work) {
  const Settings& settings = work.scene.settings;
  const auto taken_seeds = work.pass.queue.zeros<std::uint8_t>(work.input_seeds.count.bound);
  const auto taken_mini_doublets = work.pass.queue.zeros<std::uint8_t>(work.mini_doublets.count.bound);
  const List<Chain> seeded = work.of_kind(ChainKind::seeded_quintuplet);
  work.pass.for_each(seeded.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    if (seeded[index].duplicate) return;
    taken_seeds[seeded[index].seed] = 1;
    for (const std::int32_t doublet : seeded[index].mini_doublets) taken_mini_doublets[doublet] = 1;
  });
  const OfferSeeds offer{work.scene,  work.seed_directions, work.tally, work.of_kind(ChainKind::triplet),
                         taken_seeds, taken_mini_doublets};
  keep_those_that_pass(work, ChainKind::seeded_triplet, work.tables.seeded,
                       best_pairs(work, offer.outer.count, settings.max_seeds_per_chain, &Pruned::seeded_chains, offer),
                       settings.duplicate_seeded_triplet_hits);
}

}  // namespace driftline::lst::on_gpu
