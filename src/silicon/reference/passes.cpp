#include "silicon/reference/by_merit.hpp"
#include "silicon/reference/store.hpp"
#include "silicon/rules/ambiguity.hpp"
#include "silicon/rules/follow_inwards.hpp"
#include "silicon/rules/follow_outwards.hpp"
#include "silicon/rules/seeding.hpp"

namespace driftline::silicon::reference {
namespace {

List<Seed> seeds_of(const Pass& pass, const HostClassifier& classifier, const Store& store) {
  List<Seed> seeds;
  Seeder<OneLane, EveryHit, HostClassifier>(store.event, pass, store.free, classifier)
      .run({store.free.ids.rows.begin(), store.free.ids.rows.end()}, seeds);
  std::vector<bool> is_claimed(store.hits.size());
  return accepted_by_merit(
      seeds, [](const Seed& seed) { return priority_of(seed.score); },
      [&](const Seed& seed) {
        if (std::ranges::any_of(seed.hits, [&](HitId hit) { return is_claimed[hit.value]; })) return false;
        for (const HitId hit : seed.hits) is_claimed[hit.value] = claims_its_hits(seed);
        return true;
      });
}

void keep_those_that_share_few_hits(const DetectorView& detector, Store& store) {
  std::vector<bool> is_held(store.hits.size());
  store.tracks = accepted_by_merit(
      store.tracks, [](const Candidate& track) { return priority_of(track); },
      [&](const Candidate& track) {
        const auto shared = std::ranges::count_if(track.hits, [&](HitId hit) { return is_held[hit.value]; });
        if (!track.is_firm && shared > most_shared_hits(track, detector.refines)) return false;
        for (const HitId hit : track.hits) is_held[hit.value] = true;
        return true;
      });
}

}  // namespace

void run_pass(const DetectorView& detector, const Pass& pass, const HostClassifier& classifier, Store& store) {
  List<Candidate> followed;
  for (const Seed& seed : seeds_of(pass, classifier, store))
    follow_outwards<OneLane>(store.event, pass, store.free, {&seed, 1}, followed);
  for (const Candidate& candidate : followed)
    follow_inwards<OneLane>(store.event, pass, store.free, classifier, {&candidate, 1}, store.tracks);
  keep_those_that_share_few_hits(detector, store);
  for (Candidate& track : store.tracks) track.is_firm = track.is_firm || track.score > pass.firm_score;
}

}  // namespace driftline::silicon::reference
