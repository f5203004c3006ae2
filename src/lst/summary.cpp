#include <format>
#include <numeric>

#include "core/text.hpp"
#include "driftline/lst/track_finder.hpp"

namespace driftline::lst {
namespace {

constexpr std::array<std::pair<std::string_view, std::size_t Pruned::*>, 5> pruned_kinds{
    {{"mini-doublet", &Pruned::mini_doublets},
     {"segment", &Pruned::segments},
     {"triplet", &Pruned::triplets},
     {"quintuplet", &Pruned::quintuplets},
     {"seeded chain", &Pruned::seeded_chains}}};

}  // namespace

Summary& Summary::operator+=(const Summary& other) {
  events += other.events;
  hits += other.hits;
  for (std::size_t type = 0; type < candidates.size(); ++type) candidates[type] += other.candidates[type];
  for (const auto& [name, count] : pruned_kinds) pruned.*count += other.pruned.*count;
  return *this;
}

std::string Summary::text() const {
  std::vector<std::string> by_type(candidates.size());
  for (std::size_t type = 0; type < candidates.size(); ++type)
    by_type[type] = std::format("{} {}", name_of(candidate_types[type]), candidates[type]);
  std::vector<std::string> removed;
  for (const auto& [name, count] : pruned_kinds) {
    if (pruned.*count > 0) removed.push_back(counted(pruned.*count, name));
  }
  return std::format("{} ({}) from {} in {}{}", counted(std::reduce(candidates.begin(), candidates.end()), "candidate"),
                     joined(by_type), counted(hits, "hit"), counted(events, "event"),
                     removed.empty() ? "" : "; pruned in dense cores: " + joined(removed));
}

}  // namespace driftline::lst
