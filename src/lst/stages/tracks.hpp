#pragma once

#include "lst/rules/track_features.hpp"
#include "lst/stages/following.hpp"

namespace driftline::lst {

/// One chain for each particle, as far as shared hits tell.
template <class Runner>
Contenders chains_to_follow(Runner& run, const EventColumns& event, int wave, const Claims& claims) {
  const auto chains = rows_of_kinds(event, [wave](ChainKind kind) { return wave_of(kind) == wave; });
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    chains.at(place, [&](std::size_t list, int index) {
      const auto kind = static_cast<ChainKind>(list);
      if (!may_be_followed(event, kind, ChainId{index})) return;
      const Contender own = contender_of(event, kind, ChainId{index});
      if (!is_ruled_out(event, own, IsClaimed{claims})) sink.add(own);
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
Column<Place, FollowedTrack> follow_wave(Runner& run, const EventColumns& event, int wave, const Claims& claims) {
  const auto tracks = follow_chains(run, event, run.sort(chains_to_follow(run, event, wave, claims), WaveOrder{event}));
  run.fit(event, tracks);
  score(run, NetworkRole::track, tracks.rows, ScoreTracks{event, tracks});
  if (wave + 1 == wave_count) return tracks;
  run.accumulate(tracks.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    if (tracks[id].passed) claim(event, claims, tracks[id].seed, StubList(tracks[id].hits()));
  });
  return tracks;
}

/// Follows chains through every layer, and fits and scores the tracks.
struct BuildTracks {
  static constexpr std::string_view name = "tracks";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    if (event.settings.cleaning != Cleaning::standard) return;
    const Claims claims = run.template zeros<std::uint8_t>(all_claims(event));
    std::array<Column<Place, FollowedTrack>, wave_count> waves;
    JoinedRows<wave_count> rows;
    for (int wave = 0; wave < wave_count; ++wave) {
      waves[wave] = follow_wave(run, event, wave, claims);
      rows.lists[wave] = waves[wave].rows;
    }

    const auto take_track = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, const FollowedTrack*> & sink) {
      rows.at(place, [&](std::size_t wave, int index) {
        if (is_a_track(waves[wave][Place{index}])) sink.add(&waves[wave][Place{index}]);
      });
    };
    const auto followed = run.template collect<const FollowedTrack*, TrackId>(rows.all(), take_track).items;
    const auto tracks = event.tracks = run.template column<TrackRow>(followed.rows);
    event.track_hits = run.template collect<HitOnTrack>(
        followed.rows, [=] DRIFTLINE_HOST_DEVICE(TrackId id, Sink<Runner, HitOnTrack> & sink) {
          tracks[id] = static_cast<const TrackRow&>(*followed[id]);
          for (const HitOnTrack& hit : followed[id]->hits()) sink.add(hit);
        });
  }
};

}  // namespace driftline::lst
