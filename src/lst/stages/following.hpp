#pragma once

#include "lst/rules/following.hpp"
#include "lst/rules/tracks.hpp"
#include "lst/stages/ambiguity.hpp"

namespace driftline::lst {

/// Runs twice: for every chain, into the usual room; and for the few that cross more modules, into room of their own.
struct FollowChains {
  EventColumns event;
  Contenders chains;
  Column<Place, FollowedChain> results;
  int usual_modules;
  Column<Place, HitOnTrack> usual_room;
  Groups<Place, HitOnTrack> own_room;  ///< Only for the second run.

  [[nodiscard]] DRIFTLINE_RULE const Contender& chain(Place id) const { return chains[id]; }
  [[nodiscard]] DRIFTLINE_RULE std::span<HitOnTrack> room(Place id) const {
    const Place first{id.value * usual_modules};
    return own_room.ranges.starts.data != nullptr ? own_room[id]
                                                  : usual_room[Range<Place>{first, first + usual_modules}];
  }
  [[nodiscard]] DRIFTLINE_RULE const ModuleGrid& modules_of(LayerId layer) const { return event.layers[layer].modules; }
  DRIFTLINE_RULE void store(Place id, const FollowedChain& result) const { results[id] = result; }
};

/// The tracks that the chains give, not yet fitted.
template <class Runner>
Column<Place, FollowedTrack> follow_chains(Runner& run, const EventColumns& event, const Contenders& chains) {
  const auto results = run.template column<FollowedChain>(chains.rows);
  constexpr int usual_modules = Runner::usual_modules_on_track;
  FollowChains follow{event,
                      chains,
                      results,
                      usual_modules,
                      run.template column<HitOnTrack>(Rows<Place>{usual_modules * chains.rows.bound}),
                      {}};
  run.for_each(chains.rows, follow);
  follow.own_room = run.template collect<HitOnTrack>(
      chains.rows, [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, HitOnTrack> & sink) {
        if (results[id].module_count <= usual_modules) return;
        for (int module = 0; module < results[id].module_count; ++module) sink.add({});
      });
  run.for_each(chains.rows, follow);
  const auto take_track = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, FollowedTrack> & sink) {
    if (is_a_track(chains[id], results[id])) sink.add(track_of(chains[id], results[id]));
  };
  return run.template collect<FollowedTrack>(chains.rows, take_track).items;
}

}  // namespace driftline::lst
