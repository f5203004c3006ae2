#pragma once

// A candidate's type follows from its seed and the number of its outer hits, as in LST's output.

#include "lst/rules/kinks.hpp"

namespace driftline::lst {

DRIFTLINE_RULE CandidateType type_of(int hit_count, bool seeded) {
  constexpr int quintuplet_hits = 2 * max_chain_length;
  if (hit_count == 0) return CandidateType::seed;
  if (seeded) return hit_count >= quintuplet_hits ? CandidateType::seeded_quintuplet : CandidateType::seeded_triplet;
  return hit_count >= quintuplet_hits ? CandidateType::quintuplet : CandidateType::quadruplet;
}

/// Its place in candidate_types.
DRIFTLINE_RULE int order_of(CandidateType type) {
  constexpr auto types = candidate_types;
  int place = 0;
  while (types[place] != type) ++place;
  return place;
}

/// Beyond a kink a track tells nothing of its direction at the beam line, but may still have its momentum.
DRIFTLINE_RULE void add_outer_part(const EventColumns& event, const KinkRow& kink, CandidateRow& row) {
  constexpr float recoil_share = 0.02F;  // Tuned: of its momentum, what a particle may lose in an elastic scatter.
  constexpr float sigmas = 2;
  const TrackRow& outer = event.tracks[kink.outer];
  const float field = event.model.central_field;
  const float after = charge_over_p_of(outer.fit, field);
  const float variance = outer.details.covariance(at_qop, at_qop) + squared(recoil_share * after);
  if (agree(after - charge_over_p_of(row.fit, field), variance + row.covariance(at_qop, at_qop), sigmas))
    update_momentum(row.fit, row.covariance, after, variance, field);
  row.fit.chi2_across += chi2_of(outer.fit);
  row.degrees_of_freedom += degrees_of_freedom(outer);
  row.module_count = kink.inner_modules + outer.module_count;
  row.hit_count = kink.hit_count;
  row.kink_radius = kink.kink.radius;
  row.curvature_after_kink = outer.fit.curvature;
}

DRIFTLINE_RULE CandidateRow candidate_row_of(const EventColumns& event, const Contender& own) {
  const TrackRow& track = row_of(event, own);
  CandidateRow row{own.built_as,
                   own.chain,
                   event.chains(own.built_as).parts[own.chain].constituents,
                   own.seed.exists() ? event.input_seed[own.seed] : InputSeedId::none(),
                   track.module_count,
                   track.hit_count,
                   track.fit,
                   track.details.covariance,
                   degrees_of_freedom(track)};
  if (own.kink.exists()) {
    add_outer_part(event, event.kinks[own.kink], row);
  } else if (track.module_count == 0) {
    // A pLS is put out as it was given.
    row.fit = fit_of(event, own);
    row.covariance = independent_errors_of(row.fit, event.model.central_field);
    row.degrees_of_freedom = 0;
  }
  return row;
}

/// Calls visit(stub) from the inside out.
template <class Visit>
DRIFTLINE_RULE void for_each_stub(const EventColumns& event, const Contender& own, Visit visit) {
  if (own.kink.exists()) return for_each_stub(event, event.kinks[own.kink], visit);
  const StubList stubs(event, own);
  for (int index = 0; index < stubs.size(); ++index) visit(stubs[index]);
}

/// Candidates are put out by type, and then by the kind and index of their chain.
struct OutputOrder {
  static constexpr int group_bits = 6;
  static constexpr int bits = group_bits + 31;

  EventColumns event;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(const Contender& own) const {
    const int hits = own.kink.exists() ? event.kinks[own.kink].hit_count : row_of(event, own).hit_count;
    const std::uint64_t group = 8 * order_of(type_of(hits, own.seed.exists())) + static_cast<int>(own.built_as);
    return group << (64 - group_bits) | static_cast<std::uint64_t>(own.chain.value) << (64 - bits);
  }
};

}  // namespace driftline::lst
