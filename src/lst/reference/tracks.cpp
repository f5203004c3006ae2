

#include "lst/reference/steps.hpp"

#include "lst/rules/following.hpp"
#include "lst/rules/track_features.hpp"
#include "lst/rules/tracks.hpp"
#include "tracking/follow/same_track.hpp"

namespace driftline::lst::reference {
namespace {

void add_claims(const Store& event, SeedId seed, const StubList& stubs, ClaimSet& claims) {
  for_each_claim(event, seed, stubs, [&](ClaimId id) { claims.insert(id); });
}

std::vector<Contender> chains_to_follow(const Store& event, int wave, ClaimSet& claims) {
  std::vector<Contender> chains;
  for (const ChainKind kind : chain_kinds) {
    for (const ChainId id : event.chains(kind).rows()) {
      if (wave_of(kind) == wave && may_be_followed(event, kind, id)) chains.push_back(contender_of(event, kind, id));
    }
  }
  chains = take_in_turn(event, chains, claims, false);
  std::ranges::sort(chains, {}, [&](const Contender& own) {
    return std::tuple(place_in_wave(fit_of(event, own)), own.built_as, own.chain.value);
  });
  return chains;
}

void fit_and_score(const Store& event, FollowedTrack& track) {
  fit_one(event, track);
  if (!is_worth_scoring(track)) return;
  give_score(event, NetworkRole::track, track,
             event.setup.models.has(NetworkRole::track)
                 ? event.evaluate(NetworkRole::track, inputs_of(event, track, track.hits()))[0]
                 : plain_score(track.fit, degrees_of_freedom(track)));
}

}  // namespace

std::vector<Contender> take_in_turn(const Store& event, const std::vector<Contender>& contenders, ClaimSet& claims,
                                    bool compares_helices) {
  std::vector<std::size_t> best_first(contenders.size());
  std::iota(best_first.begin(), best_first.end(), 0);
  std::ranges::stable_sort(best_first, {}, [&](std::size_t place) { return contenders[place].priority; });
  std::set<std::size_t> standing;
  for (const std::size_t place : best_first) {
    const Contender& own = contenders[place];
    const auto has_its_helix = [&](std::size_t better) {
      return vetoes_by_helix(contenders[better], event.settings) &&
             is_same_track(fit_of(event, own), fit_of(event, contenders[better]), event.settings.same_track_sigmas);
    };
    if (is_ruled_out(event, own, [&](ClaimId id) { return claims.contains(id); })) continue;
    if (compares_helices && std::ranges::any_of(standing, has_its_helix)) continue;
    add_claims(event, own.seed, StubList(event, own), claims);
    standing.insert(place);
  }
  std::vector<Contender> kept(standing.size());
  std::ranges::transform(standing, kept.begin(), [&](std::size_t place) { return contenders[place]; });
  return kept;
}

void build_tracks(Store& event) {
  if (event.settings.cleaning != Cleaning::standard) return;
  std::vector<EveryOne<ModuleId>> layers(event.layers.rows.count());
  for (const ModuleId id : event.frames.rows)
    layers[event.layer_of[id].value].members.push_back(
        {seen_from_origin(event.setup.geometry.modules()[id.value].centre), id});
  TrackFollower follower(event, [&](LayerId layer) -> const auto& { return layers[layer.value]; });
  // A track meets a module at most once on its way in and once on its way out, beside its own.
  std::vector<HitOnTrack> room(2 * event.frames.all().size() + max_chain_length);

  ClaimSet claims;
  std::vector<TrackRow> tracks;
  std::vector<std::vector<HitOnTrack>> hits;
  for (int wave = 0; wave < wave_count; ++wave) {
    for (const Contender& chain : chains_to_follow(event, wave, claims)) {
      FollowedTrack track{follower.follow(chain.built_as, chain.chain, room), room.data()};
      if (!is_a_track(track)) continue;
      hits.emplace_back(room.begin(), room.begin() + track.module_count);
      fit_and_score(event, track);
      if (track.passed) add_claims(event, track.seed, StubList(hits.back()), claims);
      tracks.push_back(static_cast<const TrackRow&>(track));
    }
  }
  event.tracks = event.keep<TrackId>(std::move(tracks));
  event.track_hits = event.keep_lists<TrackId, Place>(hits);
}

}  // namespace driftline::lst::reference
