#include <set>

#include "lst/reference/steps.hpp"
#include "lst/rules/candidate.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/following.hpp"
#include "lst/rules/tracks.hpp"
#include "tracking/follow/same_track.hpp"

namespace driftline::lst::reference {
namespace {

using ClaimSet = std::set<ClaimId>;

void add_claims(const Store& event, SeedId seed, const StubList& stubs, ClaimSet& claims) {
  for_each_claim(event, seed, stubs, [&](ClaimId id) { claims.insert(id); });
}

/// Those that stand, the best first.
std::vector<Contender> take_in_turn(const Store& event, std::vector<Contender> contenders, ClaimSet& claims,
                                    bool compares_helices) {
  std::ranges::stable_sort(contenders, {}, &Contender::priority);
  std::vector<Contender> standing;
  for (const Contender& own : contenders) {
    const auto has_its_helix = [&](const Contender& better) {
      return vetoes_by_helix(better, event.settings) &&
             is_same_track(fit_of(event, own), fit_of(event, better), event.settings.same_track_sigmas);
    };
    if (is_ruled_out(event, own, [&](ClaimId id) { return claims.contains(id); })) continue;
    if (compares_helices && std::ranges::any_of(standing, has_its_helix)) continue;
    add_claims(event, own.seed, StubList(event, own), claims);
    standing.push_back(own);
  }
  return standing;
}

std::vector<Contender> chains_to_follow(const Store& event, int wave, ClaimSet& claims) {
  std::vector<Contender> chains;
  for (const ChainKind kind : chain_kinds) {
    for (const ChainId id : event.chains(kind).rows()) {
      if (wave_of(kind) == wave && may_be_followed(kind, event.chains(kind).grades[id]))
        chains.push_back(contender_of(event, kind, id));
    }
  }
  chains = take_in_turn(event, std::move(chains), claims, false);
  std::ranges::sort(chains, {}, [&](const Contender& own) {
    return std::tuple(place_in_wave(fit_of(event, own)), own.built_as, own.chain.value);
  });
  return chains;
}

void fit_and_score(const Store& event, TrackRow& track, std::span<const HitOnTrack> hits) {
  give_fit(event, track, fit_of(event, track, hits));
  if (!is_worth_scoring(track)) return;
  give_score(event, track,
             event.setup.models.has(NetworkRole::track)
                 ? event.evaluate(NetworkRole::track, inputs_of(event, track, hits))[0]
                 : plain_score(track.fit, degrees_of_freedom(track)));
}

}  // namespace

void build_tracks(Store& event) {
  if (event.settings.cleaning != Cleaning::standard) return;
  std::vector<EveryOne<ModuleId>> layers;
  for (auto& members : modules_by_layer(event.setup.geometry)) layers.push_back({std::move(members)});
  TrackFollower follower(event, [&](LayerId layer) -> const auto& { return layers[layer.value]; });
  // A track meets a module at most once on its way in and once on its way out, beside its own.
  std::vector<HitOnTrack> room(2 * event.frames.all().size() + max_chain_length);

  ClaimSet claims;
  std::vector<TrackRow> tracks;
  std::vector<std::vector<HitOnTrack>> hits;
  for (int wave = 0; wave < wave_count; ++wave) {
    for (const Contender& chain : chains_to_follow(event, wave, claims)) {
      TrackRow track = follower.follow(chain.built_as, chain.chain, room);
      if (!is_a_track(track)) continue;
      hits.emplace_back(room.begin(), room.begin() + track.module_count);
      fit_and_score(event, track, hits.back());
      if (track.passed) add_claims(event, track.seed, StubList(hits.back()), claims);
      tracks.push_back(track);
    }
  }
  event.tracks = event.keep<TrackId>(std::move(tracks));
  event.track_hits = event.keep_lists<TrackId, Place>(hits);
}

std::vector<Contender> clean_by_quality(const Store& event) {
  std::vector<Contender> contenders;
  for (const TrackId id : event.tracks.rows) {
    if (event.tracks[id].passed) contenders.push_back(contender_of(event, id));
  }
  for (const ChainId id : event.seeds().rows()) {
    if (may_stand_bare(event.seeds().grades[id], event.settings))
      contenders.push_back(contender_of(event, ChainKind::seed, id));
  }
  ClaimSet claims;
  return take_in_turn(event, std::move(contenders), claims, true);
}

void choose_candidates(Store& event) {
  std::vector<Contender> chosen =
      event.settings.cleaning == Cleaning::cms_2025 ? clean_as_cms_2025(event) : clean_by_quality(event);
  const OutputOrder order{event};
  std::ranges::sort(chosen, {}, [&](const Contender& own) { return order.key(own); });
  std::vector<CandidateRow> rows;
  std::vector<Stub> stubs;
  for (const Contender& own : chosen) {
    rows.push_back(candidate_row_of(event, own));
    const StubList list(event, own);
    for (int index = 0; index < list.size(); ++index) stubs.push_back(list[index]);
  }
  event.candidates = event.keep<Place>(std::move(rows));
  event.candidate_stubs = event.keep<Place>(std::move(stubs));
}

}  // namespace driftline::lst::reference
