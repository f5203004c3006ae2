#include "driftline/lst/summary.hpp"

#include <format>
#include <numeric>

#include "core/text.hpp"
#include "lst/checks/warnings.hpp"

namespace driftline::lst {
namespace {

template <class Counts>
using NamedCount = std::pair<std::string_view, std::size_t Counts::*>;

constexpr std::array<NamedCount<Pruned>, 5> pruned_kinds{{{"mini-doublet", &Pruned::mini_doublets},
                                                          {"segment", &Pruned::segments},
                                                          {"triplet", &Pruned::triplets},
                                                          {"quintuplet", &Pruned::quintuplets},
                                                          {"seeded chain", &Pruned::seeded_chains}}};

constexpr std::array<NamedCount<SeedCounts>, 5> reasons_to_leave_out{
    {{"of other iterations", &SeedCounts::other_iterations},
     {"bad", &SeedCounts::bad},
     {"with a failed fit", &SeedCounts::failed_fits},
     {"without a charge", &SeedCounts::without_charge},
     {"below min_pt", &SeedCounts::below_threshold}}};

void add_checks(DetectorChecks& to, const DetectorChecks& more) {
  for (const auto count :
       {&DetectorChecks::hits_off_sensor, &DetectorChecks::hits_on_other_sensor, &DetectorChecks::events_without_pairs,
        &DetectorChecks::mini_doublets, &DetectorChecks::prompt_tracks, &DetectorChecks::prompt_tracks_with_seed,
        &DetectorChecks::wide_clusters, &DetectorChecks::sampled_seeds, &DetectorChecks::seeds_off_their_hits,
        &DetectorChecks::events_off_beam_line, &DetectorChecks::events_with_stale_sizes})
    to.*count += more.*count;
  for (const auto& [field, count] : more.implied_fields) to.implied_fields[field] += count;
  if (more.field != 0) to.field = more.field;
}

}  // namespace

std::string left_out_text(const SeedCounts& seeds) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : reasons_to_leave_out) {
    if (seeds.*count > 0) reasons.push_back(counted(seeds.*count, "seed") + " " + std::string(reason));
  }
  return joined(reasons);
}

Summary& Summary::operator+=(const Summary& other) {
  events += other.events;
  hits += other.hits;
  for (std::size_t type = 0; type < candidates.size(); ++type) candidates[type] += other.candidates[type];
  for (const auto& [name, count] : pruned_kinds) pruned.*count += other.pruned.*count;
  seeds.read += other.seeds.read;
  seeds.used += other.seeds.used;
  for (const auto& [reason, count] : reasons_to_leave_out) seeds.*count += other.seeds.*count;
  add_checks(checks, other.checks);
  if (setup_warnings.empty()) setup_warnings = other.setup_warnings;
  return *this;
}

std::string Summary::text() const {
  std::vector<std::string> by_type(candidates.size());
  for (std::size_t type = 0; type < candidates.size(); ++type)
    by_type[type] = std::format("{} {}", name_of(candidate_types[type]), candidates[type]);
  std::vector<std::string> parts{std::format("{} ({}) from {} in {}",
                                             counted(std::reduce(candidates.begin(), candidates.end()), "candidate"),
                                             joined(by_type), counted(hits, "hit"), counted(events, "event"))};
  if (seeds.read > 0)
    parts.push_back(std::format("{} read, {} used", counted(seeds.read, "seed"), counted(seeds.used, "seed")));
  if (seeds.used < seeds.read) parts.push_back("left out: " + left_out_text(seeds));
  if (checks.hits_off_sensor > 0) parts.push_back(counted(checks.hits_off_sensor, "hit") + " off their sensor");
  if (checks.wide_clusters > 0) parts.push_back(counted(checks.wide_clusters, "hit") + " too wide");
  std::vector<std::string> removed;
  for (const auto& [name, count] : pruned_kinds) {
    if (pruned.*count > 0) removed.push_back(counted(pruned.*count, name));
  }
  if (!removed.empty()) parts.push_back("pruned for better rivals: " + joined(removed));
  return joined(parts, "; ");
}

}  // namespace driftline::lst
