#pragma once

#include "silicon/rules/itinerary.hpp"
#include "silicon/rules/traveller.hpp"

namespace driftline::silicon {

/// The inward sweep through known hits alone.
template <class L>
class Refit {
 public:
  using F = L::F;
  using Set = L::Set;

  Traveller<L> track;
  Itinerary<L> known;
  F chi2 = F(0.0F);
  F layers = F(0.0F);  ///< With a hit, so far.

  DRIFTLINE_RULE Refit(const EventColumns& event, std::span<const Candidate> candidates)
      : track(event, inwards), event_(event) {
    for (int lane = 0; lane < std::ssize(candidates); ++lane) {
      known.lists[lane] = candidates[lane].hits;
      known.lists[lane].reverse();
    }
    track.start_at(gather_from<L, Start>(candidates, &Candidate::outer), fresh_doubt);
    track.hold_momentum_of(track.state);
  }

  /// Takes the known hits of the layer that `traveller` has reached, and crosses it. Returns the lanes that had one.
  DRIFTLINE_RULE static Set pass_through(const EventColumns& event, Traveller<L>& traveller, Itinerary<L>& hits,
                                         Set lanes, F& chi2) {
    const Set inside = lanes & traveller.is_in_material();
    Set with_hit;
    for (Set open = lanes; (open = hits.take_next(event, open, traveller.layers.data()));) {
      const Residual<F> residual = traveller.residual_of(traveller.state, gather_clusters<L>(event, hits.next.data()));
      L::assign(open, chi2, chi2 + residual.chi2);
      traveller.take(open, residual);
      with_hit = with_hit | open;
    }
    traveller.scatter(with_hit | inside, traveller.state);
    return with_hit;
  }

  /// To the beam line. arrive(lanes) is called in each layer before its hits, and leave(lanes with a
  /// hit) after them. Returns the tracks at their closest approach.
  template <class Arrive, class Leave>
  DRIFTLINE_RULE Traveller<L> run(Set lanes, Arrive arrive, Leave leave) {
    Traveller<L> last = track;
    for (int number = 0; lanes && number < most_layers; ++number) {
      const Set bound = known.bound(lanes);
      lanes = track.step(lanes, bound, known.next.data(), number == 0).arrived;
      arrive(lanes);
      const Set with_hit = pass_through(event_, track, known, lanes, chi2);
      L::assign(with_hit, layers, layers + 1.0F);
      leave(with_hit);
      last.assign(lanes, track);
    }
    last.expect_material(F(event_.environment.beam_pipe));
    last.move_to_beam();
    return last;
  }

 private:
  const EventColumns& event_;
};

}  // namespace driftline::silicon
