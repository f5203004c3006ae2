#pragma once

// The one list of stages, which the CPU and the GPU both run.

#include <tuple>

#include "lst/stages/candidates.hpp"
#include "lst/stages/hits.hpp"
#include "lst/stages/mini_doublets.hpp"
#include "lst/stages/quintuplets.hpp"
#include "lst/stages/seeded_chains.hpp"
#include "lst/stages/seeds.hpp"
#include "lst/stages/segments.hpp"
#include "lst/stages/tracks.hpp"
#include "lst/stages/triplets.hpp"

namespace driftline::lst {

using Stages =
    std::tuple<GroupHits, PrepareSeeds, BuildHitPairs, FollowSeeds, BuildMiniDoublets, BuildSegments, BuildTriplets,
               BuildQuintuplets, BuildSeededQuintuplets, BuildSeededTriplets, BuildTracks, ChooseCandidates>;

/// `event` has its input, whose sizes have been checked. book(name) is called after each stage.
template <class Runner, class Book>
EventColumns run_stages(Runner& run, EventColumns event, Book book) {
  event.tally = run.template zeros<Tally>(Rows<Place>{1});
  std::apply([&](const auto&... stage) { ((stage(run, event), book(stage.name)), ...); }, Stages{});
  return event;
}

}  // namespace driftline::lst
