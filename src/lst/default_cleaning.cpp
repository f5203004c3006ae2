#include <algorithm>

#include "lst/direction_index.hpp"
#include "lst/duplicates.hpp"
#include "lst/features.hpp"
#include "lst/rules/compatibility.hpp"

namespace driftline::lst {
namespace {

struct Contender {
  std::size_t type;  ///< In candidate_types.
  std::int32_t index;
  const Chain* chain;
};

/// By type, and within a type the best first.
std::vector<Contender> contenders_of(const Job& job) {
  std::vector<Contender> contenders;
  for (std::size_t type = 0; type < candidate_types.size(); ++type) {
    const std::vector<Chain>& chains = job.work.objects.of_type(candidate_types[type]);
    const bool needs_tight = candidate_types[type] == CandidateType::quintuplet || (candidate_types[type] == CandidateType::seed && !job.setup.settings.triplet_seeds);
    for (const std::int32_t index : best_first(chains)) {
      if (chains[index].tight || !needs_tight) contenders.push_back({type, index, &chains[index]});
    }
  }
  return contenders;
}

/// The hits and seeds that accepted candidates hold.
class Claims {
 public:
  explicit Claims(const Job& job) : job_(job), outer_hits_(job.event.sensor.size()), seed_hits_(job.work.seed_hit_count), seeds_(job.work.objects.seeds.size()) {}

  [[nodiscard]] bool rule_out(const Chain& chain) const {
    const Settings& settings = job_.setup.settings;
    if (chain.seed >= 0 && seeds_[chain.seed]) return true;
    if (chain.length == 0) return settings.clean_seeds && claimed(seed_hits_of(job_.work, chain.seed), seed_hits_) > settings.max_shared_pixel_hits;
    return to_float(claimed(outer_hits_of(job_.work, chain), outer_hits_)) > settings.max_shared_fraction * to_float(2 * chain.length);
  }

  void add(const Chain& chain) {
    claim(outer_hits_of(job_.work, chain), outer_hits_);
    if (chain.seed < 0) return;
    seeds_[chain.seed] = true;
    claim(seed_hits_of(job_.work, chain.seed), seed_hits_);
  }

 private:
  static int claimed(const HitList& list, const std::vector<bool>& flags) {
    return static_cast<int>(std::ranges::count_if(list.hits(), [&](std::int32_t hit) { return flags[hit]; }));
  }
  static void claim(const HitList& list, std::vector<bool>& flags) {
    for (const std::int32_t hit : list.hits()) flags[hit] = true;
  }

  const Job& job_;
  std::vector<bool> outer_hits_;
  std::vector<bool> seed_hits_;
  std::vector<bool> seeds_;
};

}  // namespace

/// A contender is accepted unless those accepted before it hold too many of its hits or describe the same helix, as two
/// tracks of one particle through overlapping modules do.
Selection clean_by_quality(const Job& job) {
  constexpr Direction same_track_reach{0.05F, 0.05F};
  const Settings& settings = job.setup.settings;
  const std::vector<Contender> contenders = contenders_of(job);
  std::vector<DirectionIndex::Point> points;
  points.reserve(contenders.size());
  for (const Contender& contender : contenders) points.push_back({direction_of(contender.chain->fit), static_cast<std::int32_t>(points.size())});
  const DirectionIndex index(points, job.setup.form.exhaustive);

  Claims claims(job);
  std::vector<bool> accepted(contenders.size());
  Selection selection;
  for (std::size_t place = 0; place < contenders.size(); ++place) {
    const Chain& chain = *contenders[place].chain;
    const auto is_same_track = [&](std::int32_t other) {
      if (!accepted[other]) return false;
      const Chain& rival = *contenders[other].chain;
      if (!settings.clean_seeds && chain.length == 0 && rival.length == 0) return false;
      const float turn = angle_between(points[place].direction.phi, points[other].direction.phi);
      return agree(turn, chain.fit.phi_variance + rival.fit.phi_variance, settings.same_track_sigmas) && same_helix(chain.fit, rival.fit, settings.same_track_sigmas);
    };
    if (claims.rule_out(chain) || index.any_near(points[place].direction, same_track_reach, is_same_track)) continue;
    accepted[place] = true;
    claims.add(chain);
    selection[contenders[place].type].push_back(contenders[place].index);
  }
  for (auto& indices : selection) std::ranges::sort(indices);
  return selection;
}

}  // namespace driftline::lst
