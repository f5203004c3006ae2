#pragma once

#include "lst/rules/track_features.hpp"
#include "lst/stages/following.hpp"

namespace driftline::lst {

/// One chain for each particle, as far as shared hits tell.
template <class Runner>
Contenders chains_to_follow(Runner& run, const EventColumns& event, Wave wave, const Claims& claims) {
  auto chains = rows_of_kinds(event, [&](ChainKind kind) { return wave_of(kind, event.settings) == wave; });
  if (wave_of(ChainKind::seed, event.settings) == wave)
    chains.lists[static_cast<std::size_t>(ChainKind::seed)] = event.kept_seeds.rows;
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    chains.at(place, [&](std::size_t list, int index) {
      const auto kind = static_cast<ChainKind>(list);
      const ChainId id = kind == ChainKind::seed ? as_chain(event.kept_seeds[Place{index}]) : ChainId{index};
      if (!may_be_followed(event, kind, id)) return;
      const Contender own = contender_of(event, kind, id);
      if (wave == Wave::seeds || !is_ruled_out(event, own, IsClaimed{claims})) sink.add(own);
    });
  };
  return resolve_ambiguity(run, event, run.template collect<Contender>(chains.all(), enter).items, claims, false);
}

struct WaveOrder {
  static constexpr int bits = 32;

  EventColumns event;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(const Contender& own) const {
    return std::uint64_t{rising_bits(place_in_wave(fit_of(event, own)))} << bits;
  }
};

struct ScoreTracks {
  EventColumns event;
  Column<Place, FollowedTrack> tracks;

  [[nodiscard]] DRIFTLINE_RULE bool takes(Place id) const { return is_worth_scoring(tracks[id]); }
  [[nodiscard]] DRIFTLINE_RULE TrackInputs inputs(Place id) const {
    return inputs_of(event, tracks[id], tracks[id].hits());
  }
  DRIFTLINE_RULE void store(Place id, const std::array<float, 1>& score) const {
    give_score(event, NetworkRole::track, tracks[id], score[0]);
  }
  /// Without a network.
  DRIFTLINE_RULE void operator()(Place id) const {
    if (takes(id)) store(id, {plain_score(tracks[id].fit, degrees_of_freedom(tracks[id]))});
  }

  static constexpr std::size_t outputs = 1;
};

template <class Runner>
Column<Place, FollowedTrack> follow_and_score(Runner& run, const EventColumns& event, const Contenders& chains) {
  const auto tracks = follow_chains(run, event, run.sort(chains, WaveOrder{event}));
  run.fit(event, tracks);
  score(run, NetworkRole::track, tracks.rows, ScoreTracks{event, tracks});
  return tracks;
}

/// Makes them the event's tracks, one list after the other.
template <class Runner, std::size_t Count>
void keep_tracks(Runner& run, EventColumns& event, const std::array<Column<Place, FollowedTrack>, Count>& lists) {
  JoinedRows<Count> rows;
  for (std::size_t list = 0; list < Count; ++list) rows.lists[list] = lists[list].rows;
  const auto take_track = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, const FollowedTrack*> & sink) {
    rows.at(place, [&](std::size_t list, int index) { sink.add(&lists[list][Place{index}]); });
  };
  const auto followed = run.template collect<const FollowedTrack*, TrackId>(rows.all(), take_track).items;
  const auto tracks = event.tracks = run.template column<TrackRow>(followed.rows);
  event.track_hits = run.template collect<HitOnTrack>(
      followed.rows, [=] DRIFTLINE_HOST_DEVICE(TrackId id, Sink<Runner, HitOnTrack> & sink) {
        tracks[id] = static_cast<const TrackRow&>(*followed[id]);
        for (const HitOnTrack& hit : followed[id]->hits()) sink.add(hit);
      });
}

/// Most tracks have a seed that leads straight to their hits. Those beyond doubt claim them, and spare the chains.
struct FollowSeeds {
  static constexpr std::string_view name = "followed_seeds";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    event.claims = run.template zeros<std::uint8_t>(all_claims(event));
    if (event.settings.cleaning != Cleaning::standard || !event.settings.seeds_first) return;
    const Claims of_seeds = run.template zeros<std::uint8_t>(all_claims(event));
    event.followed_seeds = follow_and_score(run, event, chains_to_follow(run, event, Wave::seeds, of_seeds));
    keep_tracks(run, event, std::array{event.followed_seeds});
    const auto enter_track = [=] DRIFTLINE_HOST_DEVICE(TrackId id, Sink<Runner, Contender> & sink) {
      if (is_beyond_doubt(event, event.tracks[id])) sink.add(contender_of(event, id));
    };
    resolve_ambiguity(run, event, run.template collect<Contender>(event.tracks.rows, enter_track).items, event.claims,
                      false);
  }
};

/// Follows chains through every layer, and fits and scores the tracks.
struct BuildTracks {
  static constexpr std::string_view name = "tracks";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    if (event.settings.cleaning != Cleaning::standard) return;
    const auto seeded = follow_and_score(run, event, chains_to_follow(run, event, Wave::seeded_chains, event.claims));
    run.accumulate(seeded.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
      if (seeded[id].passed) claim(event, event.claims, seeded[id].seed, StubList(seeded[id].hits()));
    });
    const auto rest = follow_and_score(run, event, chains_to_follow(run, event, Wave::rest, event.claims));
    keep_tracks(run, event, std::array{event.followed_seeds, seeded, rest});
  }
};

}  // namespace driftline::lst
