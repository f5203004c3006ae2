#include <map>

#include "lst/reference/steps.hpp"
#include "lst/rules/candidate.hpp"
#include "lst/rules/track_features.hpp"
#include "lst/rules/tracks.hpp"

namespace driftline::lst::reference {
namespace {

void refit(Store& event, std::vector<Contender>& chains) {
  std::vector<FollowedTrack> refits;
  for (Contender& own : chains) {
    own.refit = Place::at(refits.size());
    refits.push_back(
        refit_of(event, own.built_as, own.chain, event.keep<Place>(std::vector<HitOnTrack>(max_chain_length)).all()));
    fit_one(event, refits.back());
  }
  event.refits = event.keep<Place>(std::move(refits));
}

template <class IsClaimed>
void score_bare_seeds(const Store& event, IsClaimed is_claimed) {
  constexpr NetworkRole role = NetworkRole::bare_seed;
  EveryOne<ChainId> seeds;
  for (const ChainId id : event.seeds().rows()) {
    if (!event.seeds().grades[id].duplicate) seeds.members.push_back({direction_of(event.seeds().fits[id]), id});
  }
  for (TrackRow& seed : event.refits.all()) {
    seed.near = neighbourhood_of(event, seed.seed, seeds, is_claimed);
    give_score(event, role, seed,
               event.setup.models.has(role) ? event.evaluate(role, bare_seed_inputs_of(event, seed))[0]
                                            : event.seeds().grades[seed.chain].score);
  }
}

struct TwoParts {
  std::size_t outer;
  std::size_t inner;
  float cost;
};

std::vector<TwoParts> parts_leading_to(const Store& event, const std::vector<Contender>& contenders,
                                       std::size_t outer) {
  const TrackRow& track = event.tracks[contenders[outer].track];
  std::vector<TwoParts> pairs;
  for (std::size_t inner = 0; inner < contenders.size(); ++inner) {
    if (!contenders[inner].seed.exists() ||
        !is_near(direction_of(row_of(event, contenders[inner]).fit), direction_of(track.fit), kink_window_of(track)))
      continue;
    const Kink kink = kink_of(event, contenders[inner], contenders[outer].track);
    if (kink.exists) pairs.push_back({outer, inner, cost_of(kink)});
  }
  return cheapest_of(pairs, max_kinks_per_track, event.counts().pruned.seeded_chains);
}

void join_kinks(Store& event, std::vector<Contender>& contenders) {
  std::vector<TwoParts> pairs;
  for (std::size_t outer = 0; outer < contenders.size(); ++outer) {
    if (!contenders[outer].seed.exists()) append(pairs, parts_leading_to(event, contenders, outer));
  }
  std::vector<KinkRow> rows;
  for (const TwoParts& pair : pairs) {
    KinkRow& row = rows.emplace_back(kink_row_of(event, contenders[pair.inner], contenders[pair.outer].track));
    if (event.setup.models.has(NetworkRole::kink)) {
      give_score(event, row, event.evaluate(NetworkRole::kink, inputs_of(event, row))[0]);
    } else {
      judge_plainly(event, row);
    }
  }
  std::vector<std::size_t> best_first(rows.size());
  std::iota(best_first.begin(), best_first.end(), 0);
  std::ranges::stable_sort(best_first, std::greater{}, [&](std::size_t place) { return rows[place].score; });
  for (const std::size_t place : best_first) {
    Contender& inner = contenders[pairs[place].inner];
    Contender& outer = contenders[pairs[place].outer];
    if (rows[place].passed && !inner.kink.exists() && !outer.kink.exists()) inner.kink = outer.kink = Place::at(place);
  }
  std::erase_if(contenders, [](const Contender& own) { return own.kink.exists() && !own.seed.exists(); });
  event.kinks = event.keep<Place>(std::move(rows));
}

}  // namespace

std::vector<Contender> clean_by_quality(Store& event) {
  std::vector<Contender> contenders;
  for (const TrackId id : event.tracks.rows) {
    if (event.tracks[id].passed) contenders.push_back(contender_of(event, id));
  }
  ClaimSet claims;
  contenders = take_in_turn(event, contenders, claims, true);

  std::vector<Contender> seeds;
  const auto is_claimed = [&](ClaimId claim) { return claims.contains(claim); };
  for (const ChainId id : event.seeds().rows()) {
    if (is_left_over(event, as_seed(id), event.setup.models.has(NetworkRole::bare_seed), is_claimed))
      seeds.push_back(contender_of(event, ChainKind::seed, id));
  }
  std::map<SeedHitId, std::uint32_t> best;
  for (const Contender& own : seeds) {
    const SeedHits& hits = event.seed_hits[own.seed];
    for (const SeedHitId hit : std::span(hits.hits).first(hits.count))
      best[hit] = std::max(best[hit], merit_of(event, own.seed));
  }
  std::erase_if(seeds, [&](const Contender& own) {
    return !is_worth_a_fit(event, own.seed, [&](SeedHitId hit) { return best[hit]; });
  });
  refit(event, seeds);
  score_bare_seeds(event, is_claimed);
  for (const Place id : event.refits.rows) {
    if (event.refits[id].passed) contenders.push_back(bare_contender_of(event, id));
  }
  claims.clear();
  return take_in_turn(event, contenders, claims, true);
}

void choose_candidates(Store& event) {
  const bool as_cms = event.settings.cleaning == Cleaning::cms_2025;
  std::vector<Contender> chosen = as_cms ? clean_as_cms_2025(event) : clean_by_quality(event);
  if (as_cms) {
    refit(event, chosen);
  } else if (event.settings.join_kinks) {
    join_kinks(event, chosen);
  }
  const OutputOrder order{event};
  std::ranges::sort(chosen, {}, [&](const Contender& own) { return order.key(own); });
  std::vector<CandidateRow> rows;
  std::vector<Stub> stubs;
  for (const Contender& own : chosen) {
    rows.push_back(candidate_row_of(event, own));
    for_each_stub(event, own, [&](const Stub& stub) { stubs.push_back(stub); });
  }
  event.candidates = event.keep<Place>(std::move(rows));
  event.candidate_stubs = event.keep<Place>(std::move(stubs));
}

}  // namespace driftline::lst::reference
