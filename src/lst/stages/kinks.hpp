#pragma once

#include "lst/rules/track_features.hpp"
#include "lst/stages/ambiguity.hpp"
#include "tracking/pipeline/search.hpp"

namespace driftline::lst {

/// From an outer part to an inner one, among the contenders.
using PartPair = Pair<Place, Place>;

struct InnerParts {
  EventColumns event;
  Contenders contenders;

  [[nodiscard]] DRIFTLINE_RULE bool takes(Place id) const { return contenders[id].seed.exists(); }
  [[nodiscard]] DRIFTLINE_RULE Direction direction_of(Place id) const {
    return tracking::direction_of(row_of(event, contenders[id]).fit);
  }
};

/// Offers each contender without a seed those with one that lead up to it.
struct PairParts : Cheapest<PartPair> {
  static constexpr bool searches = true;

  EventColumns event;
  Contenders contenders;
  DirectionGrid<Place> inner_parts;

  /// Calls visit(inner part, kept).
  template <class Best, class Visit>
  DRIFTLINE_RULE void search_inner_parts(Place id, Best& best, const Visit& visit) const {
    if (contenders[id].seed.exists()) return;
    const TrackRow& outer = event.tracks[contenders[id].track];
    search_near(best, inner_parts, direction_of(outer.fit), kink_window_of(outer), visit);
  }
  template <class Best>
  DRIFTLINE_RULE void try_pair(Place id, Place inner, Best& best) const {
    const Kink kink = kink_of(event, contenders[inner], contenders[id].track);
    if (kink.exists) best.add({id, inner, cost_of(kink)});
  }
  template <class Best>
  DRIFTLINE_RULE void operator()(Place id, Best& best) const {
    search_inner_parts(id, best, [&](Place inner, auto& kept) { try_pair(id, inner, kept); });
  }
};

struct ScoreKinks {
  static constexpr std::size_t outputs = 1;

  EventColumns event;

  DRIFTLINE_RULE static bool takes(Place /*id*/) { return true; }
  [[nodiscard]] DRIFTLINE_RULE ClassifierInputs inputs(Place id) const { return inputs_of(event, event.kinks[id]); }
  DRIFTLINE_RULE void store(Place id, const std::array<float, 1>& score) const {
    give_score(event, event.kinks[id], score[0]);
  }
  DRIFTLINE_RULE void operator()(Place id) const { judge_plainly(event, event.kinks[id]); }
};

/// A rule of selection among the pairs. Its keys are the contenders.
struct ChooseKinks {
  static constexpr bool one_rival_suffices = true;

  Column<Place, PartPair> pairs;
  Column<Place, KinkRow> kinks;
  Column<Place, int> joined_by;  ///< For each contender, one more than its pair.

  [[nodiscard]] Rows<Place> keys() const { return {joined_by.rows.bound}; }
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(Place id) const { return ~rising_bits(kinks[id].score); }
  DRIFTLINE_RULE static void prefetch(Place /*id*/) {}

  template <class Visit>
  DRIFTLINE_RULE void for_each_key(Place id, Visit visit) const {
    visit(pairs[id].from);
    visit(pairs[id].to);
  }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(Place id, const Rivals& rivals) const {
    const auto any = [](Place /*rival*/) { return true; };
    return !kinks[id].passed || rivals.any_on(pairs[id].from, any) || rivals.any_on(pairs[id].to, any);
  }
  DRIFTLINE_RULE void settle(Place id, bool accepted) const {
    if (accepted) joined_by[pairs[id].from] = joined_by[pairs[id].to] = id.value + 1;
  }
};

/// The contenders, where each inner part has gained its outer one.
template <class Runner>
Contenders join_kinks(Runner& run, EventColumns& event, const Contenders& contenders) {
  const auto pairs = run.template best<Place>(contenders.rows,
                                              PairParts{{max_kinks_per_track, &event.counts().pruned.seeded_chains},
                                                        event,
                                                        contenders,
                                                        grid_of(run, contenders.rows, InnerParts{event, contenders})});
  event.kinks = run.template column<KinkRow>(pairs.rows);
  run.for_each(pairs.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    event.kinks[id] = kink_row_of(event, contenders[pairs[id].to], contenders[pairs[id].from].track);
  });
  score(run, NetworkRole::kink, pairs.rows, ScoreKinks{event});
  const auto joined_by = run.template zeros<int>(contenders.rows);
  run.select(pairs.rows, ChooseKinks{pairs, event.kinks, joined_by});
  const auto take = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, Contender> & sink) {
    Contender own = contenders[id];
    own.kink = {joined_by[id] - 1};
    if (own.seed.exists() || !own.kink.exists()) sink.add(own);
  };
  return run.template collect<Contender>(contenders.rows, take).items;
}

}  // namespace driftline::lst
