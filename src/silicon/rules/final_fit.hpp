#pragma once

#include "silicon/rules/refit.hpp"
#include "tracking/fit/fit_values.hpp"
#include "tracking/fit/perigee.hpp"

namespace driftline::silicon {

template <class F>
struct Perigee {
  tracking::Fit<F> fit;
  tracking::PerigeeCovariance<F> covariance;
  F chi2;
  F holes;
};

struct FittedTrack {
  TrackId track;
  Perigee<float> perigee;
};

/// The beam line is no measurement here, and every track scatters as a pion does. Those whose fit fails are left out.
template <class L, class Sink>
DRIFTLINE_RULE void fit_tracks(const EventColumns& event, TrackId first, std::span<const Candidate> tracks,
                               Sink& sink) {
  using F = L::F;
  using Set = L::Set;
  const Set lanes = Set::first(static_cast<int>(tracks.size()));
  Refit<L> refit(event, tracks);
  refit.track.roughness = F(1.0F);
  Perigee<F> perigee{};
  Set inside;
  Traveller<L> track = refit.run(
      lanes,
      [&](Set arrived) DRIFTLINE_RULE_LAMBDA { inside = refit.known.bound(arrived) & refit.track.is_in_material(); },
      [&](Set with_hit) DRIFTLINE_RULE_LAMBDA { L::assign(inside - with_hit, perigee.holes, perigee.holes + 1.0F); });
  perigee.chi2 = refit.chi2;
  tracking::read_perigee<F>(track.state, L::template broadcast<Vector3>(event.environment.beam),
                            event.environment.model.central_field, perigee.fit, perigee.covariance);
  const auto perigees = L::template unpack<Perigee>(perigee);
  for (const int lane : lanes) {
    const Perigee<float> own = perigees[lane];
    if (tracking::is_sound(own.fit) && own.chi2 >= 0) sink.add({first + lane, own});
  }
}

}  // namespace driftline::silicon
