#pragma once

#include "lst/rules/candidate.hpp"
#include "lst/rules/tracks.hpp"
#include "lst/stages/cms_cleaning.hpp"
#include "lst/stages/kinks.hpp"

namespace driftline::lst {

/// Fills the event's refits with `chains`, which have at most `length` mini-doublets, and tells each its own.
template <class Runner>
void refit(Runner& run, EventColumns& event, const Contenders& chains, int length) {
  event.refits = run.template column<FollowedTrack>(chains.rows);
  const auto room = run.template column<HitOnTrack>(Rows<Place>{length * chains.rows.bound});
  run.for_each(chains.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    const Place first{id.value * length};
    event.refits[id] =
        refit_of(event, chains[id].built_as, chains[id].chain, room[Range<Place>{first, first + length}]);
    chains[id].refit = id;
  });
  run.fit(event, event.refits);
}

struct ScoreBareSeeds {
  static constexpr std::size_t outputs = 1;

  EventColumns event;

  DRIFTLINE_RULE static bool takes(Place /*id*/) { return true; }
  [[nodiscard]] DRIFTLINE_RULE ClassifierInputs inputs(Place id) const {
    return bare_seed_inputs_of(event, event.refits[id]);
  }
  DRIFTLINE_RULE void store(Place id, const std::array<float, 1>& score) const {
    give_score(event, NetworkRole::bare_seed, event.refits[id], score[0]);
  }
  /// Without a network.
  DRIFTLINE_RULE void operator()(Place id) const { store(id, {event.seeds().grades[event.refits[id].chain].score}); }
};

template <class Runner>
Contenders seeds_to_refit(Runner& run, const EventColumns& event, const Claims& claims) {
  const bool has_classifier = run.has(NetworkRole::bare_seed);
  const auto take_left = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, SeedId> & sink) {
    if (is_left_over(event, event.kept_seeds[place], has_classifier, IsClaimed{claims}))
      sink.add(event.kept_seeds[place]);
  };
  const auto left = run.template collect<SeedId>(event.kept_seeds.rows, take_left).items;
  const auto best = run.template zeros<std::uint32_t>(event.seed_hit_rows);
  run.accumulate(left.rows, [=] DRIFTLINE_HOST_DEVICE(Place place) {
    const SeedHits& own = event.seed_hits[left[place]];
    for (int hit = 0; hit < own.count; ++hit) gpu::atomic_max(best[own.hits[hit]], merit_of(event, left[place]));
  });
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    if (is_worth_a_fit(event, left[place], [&](SeedHitId hit) { return best[hit]; }))
      sink.add(contender_of(event, ChainKind::seed, as_chain(left[place])));
  };
  return run.template collect<Contender>(left.rows, enter).items;
}

/// Tracks come first and then bare seeds. Each stands unless better ones hold too many of its hits, or its helix.
template <class Runner>
Contenders clean_by_quality(Runner& run, EventColumns& event) {
  const Claims claims = run.template zeros<std::uint8_t>(all_claims(event));
  const auto enter_track = [=] DRIFTLINE_HOST_DEVICE(TrackId id, Sink<Runner, Contender> & sink) {
    if (event.tracks[id].passed) sink.add(contender_of(event, id));
  };
  const Contenders tracks = resolve_ambiguity(
      run, event, run.template collect<Contender>(event.tracks.rows, enter_track).items, claims, true);

  refit(run, event, seeds_to_refit(run, event, claims), 0);
  run.for_each(event.refits.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    event.refits[id].near = neighbourhood_of(event, event.refits[id].seed, event.seed_grid, IsClaimed{claims});
  });
  score(run, NetworkRole::bare_seed, event.refits.rows, ScoreBareSeeds{event});

  const JoinedRows<2> rows{{tracks.rows, event.refits.rows}};
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    rows.at(place, [&](std::size_t list, int index) {
      if (list == 0) {
        sink.add(tracks[Place{index}]);
      } else if (event.refits[Place{index}].passed) {
        sink.add(bare_contender_of(event, Place{index}));
      }
    });
  };
  const Contenders contenders = run.template collect<Contender>(rows.all(), enter).items;
  return resolve_ambiguity(run, event, contenders, run.template zeros<std::uint8_t>(all_claims(event)), true);
}

/// The final stage.
struct ChooseCandidates {
  static constexpr std::string_view name = "candidates";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const bool as_cms = event.settings.cleaning == Cleaning::cms_2025;
    Contenders standing = as_cms ? clean_as_cms_2025(run, event) : clean_by_quality(run, event);
    if (as_cms) {
      refit(run, event, standing, max_chain_length);
    } else if (event.settings.join_kinks) {
      standing = join_kinks(run, event, standing);
    }
    const Contenders chosen = run.sort(standing, OutputOrder{event});
    event.candidates = run.template column<CandidateRow>(chosen.rows);
    const auto write = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, Stub> & sink) {
      event.candidates[id] = candidate_row_of(event, chosen[id]);
      for_each_stub(event, chosen[id], [&](const Stub& stub) { sink.add(stub); });
    };
    event.candidate_stubs = run.template collect<Stub>(chosen.rows, write).items;
  }
};

}  // namespace driftline::lst
