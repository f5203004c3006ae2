#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "driftline/lst/candidate.hpp"

namespace driftline::lst {

/// How many objects the limits on branching removed, the worst first. Nearly all of them lie in dense cores.
struct Pruned {
  std::size_t mini_doublets = 0;
  std::size_t segments = 0;
  std::size_t triplets = 0;
  std::size_t quintuplets = 0;
  std::size_t seeded_chains = 0;

  friend bool operator==(const Pruned&, const Pruned&) = default;
};

/// Each seed that is read is used, or left out for the first of these reasons that applies.
struct SeedCounts {
  std::size_t read = 0;
  std::size_t used = 0;
  std::size_t other_iterations = 0;  ///< Not among Settings::seed_iterations.
  std::size_t bad = 0;               ///< With a NaN, a huge number or no hits, under Settings::skip_bad_seeds.
  std::size_t failed_fits = 0;       ///< Without a transverse momentum.
  std::size_t without_charge = 0;
  std::size_t below_threshold = 0;

  friend bool operator==(const SeedCounts&, const SeedCounts&) = default;
};

/// How well the events fit the detector that the finder was given. Summary::warnings() judges these.
struct DetectorChecks {
  std::size_t hits_off_sensor = 0;
  std::size_t hits_on_other_sensor = 0;  ///< Those of them that lie in their module's other sensor.
  std::size_t events_without_pairs = 0;  ///< With many hits, of which no two make a mini-doublet.
  std::size_t mini_doublets = 0;
  std::size_t prompt_tracks = 0;  ///< Long candidates from the beam line, in events with seeds,
  std::size_t prompt_tracks_with_seed = 0;
  /// For a sample of those, how often a seed that points the same way implies each field, in mT.
  std::map<int, std::size_t> implied_fields;
  float field = 0;                          ///< That of the settings, in T.
  std::size_t wide_clusters = 0;            ///< Hits left out by Settings::max_cluster_size.
  std::size_t sampled_seeds = 0;            ///< Those of that sample that name pixel hits of the event's,
  std::size_t seeds_off_their_hits = 0;     ///< and those of them that miss these, and so are fitted without them.
  std::size_t events_off_beam_line = 0;     ///< Whose beam spot is too far from the origin for the search.
  std::size_t events_with_stale_sizes = 0;  ///< Whose cluster sizes are not one for each hit, and are not used.

  friend bool operator==(const DetectorChecks&, const DetectorChecks&) = default;
};

struct Summary {
  std::size_t events = 0;
  std::size_t hits = 0;
  std::array<std::size_t, candidate_types.size()> candidates{};  ///< In the order of candidate_types.

  Pruned pruned;
  SeedCounts seeds;
  DetectorChecks checks;
  std::vector<std::string> setup_warnings;  ///< Of the finder's settings and geometry, and so not added up.

  Summary& operator+=(const Summary& other);
  [[nodiscard]] std::string text() const;
  /// What the user would not expect to have happened, each with its likely cause or remedy.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

}  // namespace driftline::lst
