// Sound events, toy or Geant4, of any workload and with misalignments up to 0.3 mm stay well clear of every limit here.
#include <cmath>
#include <format>

#include "core/text.hpp"
#include "lst/checks/warnings.hpp"

namespace driftline::lst {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t fewest_tracks = 10;

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

void warn_of_hits(const Summary& summary, Lines& warnings) {
  constexpr double most_off_sensor = 0.01;
  constexpr std::size_t fewest_hits = 6;  // A triplet's.
  const DetectorChecks& checks = summary.checks;
  if (checks.hits_off_sensor > 0 && share(checks.hits_off_sensor, summary.hits) > most_off_sensor) {
    warnings.push_back(std::format(
        "{:.0f}% of the hits lie {}", 100 * share(checks.hits_off_sensor, summary.hits),
        2 * checks.hits_on_other_sensor > checks.hits_off_sensor
            ? "in their module's other sensor; the two sensors' ids seem to be swapped in the events or the geometry"
            : "off their sensor; check that the geometry is the events' own and in cm, or raise the setting "
              "alignment"));
  }
  const bool none_at_all = checks.mini_doublets == 0 && summary.hits >= fewest_hits;
  if (checks.events_without_pairs > 0 || none_at_all) {
    warnings.push_back(std::format(
        "no two hits pair up in {}, so no track has outer hits there; check that the events hold the hits of both "
        "sensors of each module, and that the geometry is theirs",
        counted(none_at_all ? summary.events : checks.events_without_pairs, "event")));
  }
}

void warn_of_seeds(const SeedCounts& seeds, Lines& warnings) {
  constexpr double most_unusable = 0.05;
  if (seeds.read > 0 && seeds.used == 0) {
    warnings.push_back(std::format("no seed is used ({}); {}", left_out_text(seeds),
                                   seeds.other_iterations == seeds.read
                                       ? "the setting seed_iterations chooses among the values of see_algo"
                                       : "a seed needs a fit, a charge, and momenta in GeV above min_pt"));
  } else if (const std::size_t unusable = seeds.failed_fits + seeds.without_charge;
             unusable > 0 && share(unusable, unusable + seeds.used) > most_unusable) {
    warnings.push_back(
        std::format("{} have a failed fit or a charge of 0, and are left out; check see_px, see_py and see_q",
                    counted(unusable, "seed")));
  }
}

/// In T.
double quantile_of(const std::map<int, std::size_t>& fields, std::size_t count, double fraction) {
  std::size_t below = 0;
  for (const auto& [field, times] : fields) {
    below += times;
    if (share(below, count) >= fraction) return field / 1000.0;
  }
  return 0;
}

/// True if it warns.
bool warn_of_field(const DetectorChecks& checks, Lines& warnings) {
  // Energy loss and bremsstrahlung move many tracks a little or some a lot, whereas a wrong field moves all alike.
  constexpr double tail = 0.15;
  constexpr double tolerance = 0.03;
  constexpr double largest_field = 20;
  std::size_t count = 0;
  for (const auto& [field, times] : checks.implied_fields) count += times;
  if (count < fewest_tracks) return false;
  const auto excess = [&](double fraction) {
    return quantile_of(checks.implied_fields, count, fraction) / checks.field - 1;
  };
  if (std::min(excess(tail), excess(1 - tail)) < tolerance && std::max(excess(tail), excess(1 - tail)) > -tolerance)
    return false;
  const double field = quantile_of(checks.implied_fields, count, 0.5);
  warnings.push_back(
      std::abs(field) > largest_field
          ? std::format(
                "seeds have {:.0f} times the pT of the tracks that point the same way; their momenta must be in GeV",
                std::abs(field / checks.field))
          : std::format("seeds and the tracks that point the same way disagree in curvature, as if the field were "
                        "about {:.2g} T and not {} T; give the setting field the events' value, with its sign",
                        field, checks.field));
  return true;
}

void warn_of_matches(const DetectorChecks& checks, Lines& warnings) {
  constexpr double fewest_with_seed = 0.25;
  if (checks.prompt_tracks < fewest_tracks ||
      share(checks.prompt_tracks_with_seed, checks.prompt_tracks) >= fewest_with_seed)
    return;
  warnings.push_back(std::format(
      "only {} of {} from the beam line match a seed; check that the seeds are these events' own, and in cm and GeV",
      checks.prompt_tracks_with_seed, counted(checks.prompt_tracks, "long track")));
}

void warn_of_pixel_hits(const DetectorChecks& checks, Lines& warnings) {
  constexpr double most_off_their_hits = 0.25;
  if (checks.seeds_off_their_hits > 0 &&
      share(checks.seeds_off_their_hits, checks.sampled_seeds) > most_off_their_hits) {
    warnings.push_back(std::format(
        "{} of {} sampled miss the pixel hits that they name, and are fitted without them; check that pix_x, pix_y and "
        "pix_z are in cm, and that see_dxy and see_dz count from the beam spot",
        checks.seeds_off_their_hits, counted(checks.sampled_seeds, "seed")));
  }
}

void warn_of_extras(const Summary& summary, Lines& warnings) {
  constexpr double most_wide = 0.2;
  const DetectorChecks& checks = summary.checks;
  if (checks.wide_clusters > 0 && share(checks.wide_clusters, summary.hits) > most_wide) {
    warnings.push_back(std::format(
        "{:.0f}% of the hits are wider than max_cluster_size, and are left out; check that ph2_clustSize counts cells",
        100 * share(checks.wide_clusters, summary.hits)));
  }
  if (checks.events_with_stale_sizes > 0) {
    warnings.push_back(
        std::format("in {} ph2_clustSize is not as long as ph2_detId, and is not used; add or drop its entries with "
                    "the hits, or drop the branch",
                    counted(checks.events_with_stale_sizes, "event")));
  }
  if (checks.events_off_beam_line > 0) {
    warnings.push_back(
        std::format("in {} the beam spot is far from the origin, about which tracks are sought; check that it is in "
                    "cm, or raise max_impact and luminous_length",
                    counted(checks.events_off_beam_line, "event")));
  }
}

}  // namespace

std::vector<std::string> Summary::warnings() const {
  Lines lines = setup_warnings;
  warn_of_hits(*this, lines);
  warn_of_seeds(seeds, lines);
  warn_of_extras(*this, lines);
  if (warn_of_field(checks, lines)) return lines;  // The rest would follow from that.
  warn_of_pixel_hits(checks, lines);
  warn_of_matches(checks, lines);
  return lines;
}

}  // namespace driftline::lst
