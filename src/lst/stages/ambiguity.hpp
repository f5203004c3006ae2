#pragma once

#include "lst/rules/claims.hpp"
#include "lst/stages/stage.hpp"
#include "tracking/follow/same_track.hpp"

namespace driftline::lst {

using Contenders = Column<Place, Contender>;
using Claims = Column<ClaimId, std::uint8_t>;

DRIFTLINE_RULE void claim(const EventColumns& event, const Claims& claims, SeedId seed, const StubList& stubs) {
  for_each_claim(event, seed, stubs, [&](ClaimId id) { claims[id] = 1; });
}

struct IsClaimed {
  Claims claims;

  DRIFTLINE_RULE bool operator()(ClaimId id) const { return claims[id] != 0; }
};

/// A rule of selection. Its keys are the claims, unless `claims` is always up to date, and then the helices' cells.
template <bool SettledInTurn>
struct ResolveAmbiguity {
  static constexpr bool one_rival_suffices = false;

  EventColumns event;
  Contenders contenders;
  Claims claims;
  bool compares_helices;
  DirectionCells cells;
  Column<Place, Direction> directions;  ///< Only if helices are compared.
  Column<Place, std::uint8_t> won;

  [[nodiscard]] DRIFTLINE_RULE ClaimId key_of(CellId cell) const {
    return {(SettledInTurn ? 0 : claims.rows.bound) + cell.value};
  }
  [[nodiscard]] Rows<ClaimId> keys() const { return {key_of(CellId{cells.all().bound}).value}; }
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(Place id) const { return contenders[id].priority; }
  DRIFTLINE_RULE void prefetch(Place id) const {
    const Contender& own = contenders[id];
    if (own.seed.exists()) driftline::prefetch(&event.seed_hits[own.seed]);
    if (compares_helices) driftline::prefetch(&fit_of(event, own));
    if (own.track.exists()) {
      driftline::prefetch(event.track_hits[own.track].data());
    } else if (own.built_as != ChainKind::seed) {
      driftline::prefetch(&event.chains(own.built_as).parts[own.chain]);
    }
  }

  template <class Visit>
  DRIFTLINE_RULE void for_each_key(Place id, Visit visit) const {
    const Contender& own = contenders[id];
    if (!SettledInTurn) for_each_claim(event, own.seed, StubList(event, own), visit);
    if (compares_helices && vetoes_by_helix(own, event.settings)) visit(key_of(cells.cell_of(directions[id])));
  }

  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(Place id, const Rivals& rivals) const {
    const Contender& own = contenders[id];
    const auto is_claimed = [&](ClaimId key) {
      return claims[key] != 0 || (!SettledInTurn && rivals.any_on(key, [](Place /*rival*/) { return true; }));
    };
    if (is_ruled_out(event, own, is_claimed)) return true;
    if (!compares_helices) return false;
    const Fit<float>& fit = fit_of(event, own);
    const auto is_the_same = [&](Place rival) {
      return is_same_track(fit, fit_of(event, contenders[rival]), event.settings.same_track_sigmas);
    };
    return cells.any_run_near(directions[id], same_track_reach(), [&](Range<CellId> run) {
      bool found = false;
      for (const CellId cell : run) found = found || rivals.any_on(key_of(cell), is_the_same);
      return found;
    });
  }

  DRIFTLINE_RULE void settle(Place id, bool accepted) const {
    won[id] = accepted ? 1 : 0;
    if (accepted) claim(event, claims, contenders[id].seed, StubList(event, contenders[id]));
  }
};

/// Those that stand, in their order. They add to `claims`.
template <class Runner>
Contenders resolve_ambiguity(Runner& run, const EventColumns& event, const Contenders& contenders, const Claims& claims,
                             bool compares_helices) {
  const auto won = run.template column<std::uint8_t>(contenders.rows);
  const DirectionCells cells = DirectionCells::shaped_for(compares_helices ? contenders.rows.bound : 0);
  const auto directions = run.template column<Direction>(compares_helices ? contenders.rows : Rows<Place>{});
  if (compares_helices)
    run.for_each(directions.rows,
                 [=] DRIFTLINE_HOST_DEVICE(Place id) { directions[id] = direction_of(fit_of(event, contenders[id])); });
  run.select(contenders.rows, ResolveAmbiguity<Runner::settles_in_turn>{event, contenders, claims, compares_helices,
                                                                        cells, directions, won});
  const auto take_winner = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, Contender> & sink) {
    if (won[id] != 0) sink.add(contenders[id]);
  };
  return run.template collect<Contender>(contenders.rows, take_winner).items;
}

}  // namespace driftline::lst
