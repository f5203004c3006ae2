#pragma once

// A track's second look at its hits. One filter goes in and another comes out again, so that in each layer the smoother
// predicts the track from all the others. Every hit near that, free or not, becomes a proposal.

#include "silicon/rules/layer_options.hpp"
#include "silicon/rules/refit.hpp"
#include "tracking/fit/smoother.hpp"

namespace driftline::silicon {

inline constexpr int most_layers_beyond = 4;
inline constexpr int most_crossings = most_layers + most_layers_beyond;

template <class L, class Hits>
class Proposer {
 public:
  using F = L::F;
  using Set = L::Set;
  using T = TrackState<F>;

  DRIFTLINE_RULE Proposer(const EventColumns& event, const Hits& all, TrackId first,
                          std::span<const Candidate> candidates)
      : event_(event),
        all_(all),
        first_(first),
        candidates_(candidates),
        lanes_(Set::first(static_cast<int>(candidates.size()))) {}

  /// Adds them by track, and from the inside out.
  template <class Sink>
  DRIFTLINE_RULE void run(Sink& sink) {
    for (const int lane : lanes_) lists_[lane].count = 0;
    go_out(restarted(go_in()));
    for (const int lane : lanes_) {
      for (int place = 0; place < lists_[lane].count; ++place) sink.add(lists_[lane].proposals[place]);
    }
  }

 private:
  /// A layer on the way in.
  struct Stop {
    T state;  ///< From the layers outside it.
    F layer;
    F layers_outside;
    Set lanes;
  };

  /// Returns the tracks at the beam line.
  DRIFTLINE_RULE Start<F> go_in() {
    Refit<L> refit(event_, candidates_);
    const Traveller<L> perigee = refit.run(
        lanes_,
        [&](Set arrived) DRIFTLINE_RULE_LAMBDA {
          if (arrived) stops_[stop_count_++] = {refit.track.state, refit.track.layer(), refit.layers, arrived};
        },
        [](Set /*with_hit*/) {});
    typename L::template Each<float> counts{};
    for (const int lane : lanes_) counts[lane] = to_float(candidates_[lane].hits.count);
    context_.layers_inside = context_.holes = F(0.0F);
    context_.score = gather_from<L>(candidates_, &Candidate::score);
    context_.chi2_per_degree = refit.chi2 / maximum(2.0F * L::load(counts.data()) - 5.0F, F(1.0F));
    context_.charge_over_pt = perigee.state.charge_over_p() * perigee.state.secant();
    context_.cot = perigee.state.direction.z;
    return perigee.as_start();
  }

  /// For the tracks of a prompt pass, the beam line is one more measurement.
  DRIFTLINE_RULE Traveller<L> restarted(Start<F> start) {
    const Environment& around = event_.environment;
    const F impact_variance = gather_from<L>(candidates_, &Candidate::impact_variance);
    const auto is_prompt = impact_variance > 0.0F;
    context_.is_displaced = where(is_prompt, F(0.0F), F(1.0F));
    start.variances[T::offset] = where(is_prompt, impact_variance * (1 / fresh_doubt), start.variances[T::offset]);
    start.helix.position.x = where(is_prompt, F(around.beam.x), start.helix.position.x);
    start.helix.position.y = where(is_prompt, F(around.beam.y), start.helix.position.y);
    Traveller<L> fresh(event_, outwards);
    fresh.start_at(start, fresh_doubt);
    fresh.hold_momentum_of(fresh.state);
    fresh.expect_material(F(around.beam_pipe));
    return fresh;
  }

  /// Back through the stops, and on beyond the last hit. A lane with fewer stops joins later.
  DRIFTLINE_RULE void go_out(const Traveller<L>& fresh) {
    constexpr float most_holes = 2;
    Traveller<L> track = fresh;
    Itinerary<L> known;
    for (const int lane : lanes_) known.lists[lane] = candidates_[lane].hits;
    F chi2(0.0F);
    Set active;
    for (int number = stop_count_ - 1; number >= -most_layers_beyond; --number) {
      T smoothed;
      if (number >= 0) {
        const Stop& stop = stops_[number];
        track.assign(stop.lanes - active, fresh);
        active = stop.lanes;
        track.move_to(stop.state.position, stop.layer);
        smoothed = track.state;
        track.scatter(active, smoothed);
        context_.surprise = tracking::combine(smoothed, stop.state);
        context_.layers_outside = stop.layers_outside;
      } else {
        active = track.step(active & L::set_of(context_.holes < most_holes), {}, known.next.data()).arrived;
        if (!active) return;
        smoothed = track.state;
        context_.surprise = context_.layers_outside = F(0.0F);
      }
      const LayerOptions<L> options(event_, all_, track, smoothed, known, active);
      options.propose(event_, context_, first_, most_layers - 1 - number, lists_);
      const Set with_hit = Refit<L>::pass_through(event_, track, known, active, chi2);
      L::assign(with_hit, context_.layers_inside, context_.layers_inside + 1.0F);
      L::assign(active & options.is_inside(), context_.holes, context_.holes + 1.0F);
      L::assign(with_hit, context_.holes, F(0.0F));
    }
  }

  const EventColumns& event_;
  const Hits& all_;
  TrackId first_;
  std::span<const Candidate> candidates_;
  Set lanes_;
  int stop_count_ = 0;
  CrossingContext<F> context_;
  Stop stops_[most_layers];
  ProposalList lists_[L::count];
};

}  // namespace driftline::silicon
