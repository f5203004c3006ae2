#include "lst/rules/tracks.hpp"
#include "lst/reference/steps.hpp"
#include "lst/rules/following.hpp"
#include "lst/rules/track_features.hpp"
#include "tracking/follow/same_track.hpp"

namespace driftline::lst::reference {
namespace {

void add_claims(const Store& event, SeedId seed, const StubList& stubs, ClaimSet& claims) {
  for_each_claim(event, seed, stubs, [&](ClaimId id) { claims.insert(id); });
}

std::vector<Contender> chains_to_follow(const Store& event, Wave wave, ClaimSet& claims) {
  std::vector<Contender> chains;
  for (const ChainKind kind : chain_kinds) {
    for (const ChainId id : event.chains(kind).rows()) {
      if (wave_of(kind, event.settings) == wave && may_be_followed(event, kind, id))
        chains.push_back(contender_of(event, kind, id));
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

/// A layer's modules, searched one by one.
struct EveryModule {
  std::vector<SeenModule> members;

  bool list_near(const Patch<float>& window, NearModules<OneLane>& list) const {
    for (; list.next < std::ssize(members); ++list.next) {
      if (list.count == NearModules<OneLane>::enough) return false;
      if (overlap(members[list.next].patch, window)) list.modules[list.count++] = members[list.next].id.value;
    }
    return true;
  }
};

/// The work of a TrackFollower: one chain at a time.
struct OneChain {
  explicit OneChain(const Store& store) : event(store), layers(store.layers.rows.count()) {
    for (const ModuleId id : event.frames.rows)
      layers[event.layer_of[id].value].members.push_back(
          {patch_of(surface_of(store.setup.geometry.modules()[id.value])), id});
  }

  [[nodiscard]] const Contender& chain(Place /*id*/) const { return own; }
  [[nodiscard]] std::span<HitOnTrack> room(Place /*id*/) const { return hits; }
  [[nodiscard]] const EveryModule& modules_of(LayerId layer) const { return layers[layer.value]; }
  void store(Place /*id*/, const FollowedChain& followed) const { result = followed; }

  const EventColumns& event;
  std::vector<EveryModule> layers;
  Contender own{};
  /// A track meets a module at most once on its way in and once on its way out, beside its own.
  mutable std::vector<HitOnTrack> hits = std::vector<HitOnTrack>(2 * event.frames.all().size() + max_chain_length);
  mutable FollowedChain result{};
};

/// Adds their tracks to the event's.
void follow(Store& event, const std::vector<Contender>& chains) {
  std::vector<TrackRow> tracks;
  std::vector<std::vector<HitOnTrack>> hits;
  for (const TrackId id : event.tracks.rows) {
    tracks.push_back(event.tracks[id]);
    hits.emplace_back(event.track_hits[id].begin(), event.track_hits[id].end());
  }
  OneChain work(event);
  for (const Contender& chain : chains) {
    work.own = chain;
    TrackFollower<OneLane, OneChain>::follow(work, {{0}, {1}});
    if (!is_a_track(chain, work.result)) continue;
    FollowedTrack track = track_of(chain, work.result);
    fit_and_score(event, track);
    tracks.push_back(static_cast<const TrackRow&>(track));
    hits.emplace_back(track.hits().begin(), track.hits().end());
  }
  event.tracks = event.keep<TrackId>(std::move(tracks));
  event.track_hits = event.keep_lists<TrackId, Place>(hits);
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

void follow_seeds(Store& event) {
  if (event.settings.cleaning != Cleaning::standard) return;
  ClaimSet of_seeds;
  follow(event, chains_to_follow(event, Wave::seeds, of_seeds));
  std::vector<Contender> beyond_doubt;
  for (const TrackId id : event.tracks.rows) {
    if (is_beyond_doubt(event, event.tracks[id])) beyond_doubt.push_back(contender_of(event, id));
  }
  take_in_turn(event, beyond_doubt, event.claimed, false);
}

void build_tracks(Store& event) {
  if (event.settings.cleaning != Cleaning::standard) return;
  const TrackId first = event.tracks.rows.end();
  follow(event, chains_to_follow(event, Wave::seeded_chains, event.claimed));
  for (const TrackId id : Range<TrackId>{first, event.tracks.rows.end()}) {
    if (event.tracks[id].passed)
      add_claims(event, event.tracks[id].seed, StubList(event.track_hits[id]), event.claimed);
  }
  follow(event, chains_to_follow(event, Wave::rest, event.claimed));
}

}  // namespace driftline::lst::reference
