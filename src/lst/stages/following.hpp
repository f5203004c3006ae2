#pragma once

#include "lst/rules/following.hpp"
#include "lst/rules/tracks.hpp"
#include "lst/stages/ambiguity.hpp"

namespace driftline::lst {

struct IndexedModules {
  const EventColumns& event;

  DRIFTLINE_RULE const DirectionGrid<ModuleId>& operator()(LayerId layer) const { return event.layers[layer].modules; }
};

/// Runs twice: for every chain, into the usual room; and for the few that cross more modules, into room of their own.
struct FollowChains {
  static constexpr int usual_modules = 16;

  EventColumns event;
  Contenders chains;
  Column<Place, FollowedTrack> tracks;
  Column<Place, HitOnTrack> usual_room;
  Groups<Place, HitOnTrack> own_room;  ///< Only for the second run.

  DRIFTLINE_RULE void operator()(Place id) const {
    const bool again = own_room.ranges.starts.data != nullptr;
    const Place first{id.value * usual_modules};
    const std::span<HitOnTrack> room = again ? own_room[id] : usual_room[Range<Place>{first, first + usual_modules}];
    if (room.empty()) return;
    prefetch_start_of(chains[Place{minimum(id.value + 1, chains.rows.count() - 1)}]);
    const Contender& own = chains[id];
    tracks[id] = {TrackFollower(event, IndexedModules{event}).follow(own.built_as, own.chain, room), room.data()};
  }

  DRIFTLINE_RULE void prefetch_start_of(const Contender& next) const {
    const ChainParts& chain = event.chains(next.built_as).parts[next.chain];
    prefetch(&fit_of(event, next));
    if (chain.seed.exists()) prefetch(&event.seed_states[chain.seed]);
    for (int index = 0; index < chain.length; ++index) {
      prefetch(&event.mini_doublets[chain.mini_doublets[index]]);
      prefetch(&event.measurements[chain.mini_doublets[index]]);
      prefetch(&event.measurements[chain.mini_doublets[index]].slope_variance);
    }
  }
};

/// A track for each chain, not yet fitted.
template <class Runner>
Column<Place, FollowedTrack> follow_chains(Runner& run, const EventColumns& event, const Contenders& chains) {
  const auto tracks = run.template column<FollowedTrack>(chains.rows);
  FollowChains follow{event,
                      chains,
                      tracks,
                      run.template column<HitOnTrack>(Rows<Place>{FollowChains::usual_modules * chains.rows.bound}),
                      {}};
  run.for_each(chains.rows, follow);
  follow.own_room = run.template collect<HitOnTrack>(
      chains.rows, [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, HitOnTrack> & sink) {
        if (tracks[id].module_count <= FollowChains::usual_modules) return;
        for (int module = 0; module < tracks[id].module_count; ++module) sink.add({});
      });
  run.for_each(chains.rows, follow);
  return tracks;
}

}  // namespace driftline::lst
