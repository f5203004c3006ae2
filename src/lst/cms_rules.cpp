#include "lst/cms_rules.hpp"

#include <utility>

#include "lst/direction_index.hpp"
#include "lst/hit_index.hpp"

namespace driftline::lst {
namespace {

using Indices = std::vector<std::int32_t>;

template <class Objects, class Test>
Indices indices_where(const Objects& objects, Test test) {
  Indices indices;
  for (std::int32_t index = 0; std::cmp_less(index, objects.size()); ++index) {
    if (test(index)) indices.push_back(index);
  }
  return indices;
}

template <class Objects>
DirectionIndex directions_of(const Objects& objects, const Indices& members, bool exhaustive) {
  std::vector<DirectionIndex::Point> points;
  points.reserve(members.size());
  for (const std::int32_t member : members) points.push_back({objects[member].direction, member});
  return {points, exhaustive};
}

Indices kept_seeded_triplets(const CmsObjects& objects, const CmsRules& rules, bool exhaustive) {
  Indices seeds;
  for (const auto& seeded : objects.seeded_quintuplets) seeds.push_back(seeded.seed);
  const DirectionIndex used = directions_of(objects.seeds, seeds, exhaustive);
  return indices_where(objects.seeded_triplets,
                       [&](std::int32_t index) { return rules.keeps_seeded_triplet(index, used.grid()); });
}

Indices kept_quintuplets(const CmsRules& rules, bool exhaustive) {
  const auto among = [&](const auto& objects, auto test) {
    return directions_of(objects, indices_where(objects, test), exhaustive);
  };
  const auto all = rules.quintuplets;
  const DirectionIndex unflagged = among(all, [&](std::int32_t index) { return !all[index].flagged; });
  const DirectionIndex in_seeded = among(all, [&](std::int32_t index) { return rules.in_seeded[index] != 0; });
  const DirectionIndex triplets = among(rules.seeded_triplets, [](std::int32_t) { return true; });
  const CmsRules::QuintupletRivals rivals{unflagged.grid(), in_seeded.grid(), triplets.grid()};
  return indices_where(all, [&](std::int32_t index) { return rules.keeps_quintuplet(index, rivals); });
}

Indices kept_seeds(const CmsObjects& objects, const CmsRules& rules, const Selection& so_far,
                   const WorkingPoints& distances, bool exhaustive) {
  const auto all = rules.seeds;
  const Indices quads = indices_where(all, [&](std::int32_t index) { return all[index].quad && !all[index].flagged; });
  Indices emitted;
  for (const std::int32_t index : so_far[0]) emitted.push_back(objects.seeded_quintuplets[index].seed);
  for (const std::int32_t index : so_far[1]) emitted.push_back(objects.seeded_triplets[index].seed);
  const auto hits_of = [&](const Indices& seeds) {
    HitIndex index(objects.seed_hit_count, exhaustive);
    for (const std::int32_t seed : seeds) index.add(seed, all[seed].hits);
    return index;
  };
  HitIndex quad_hits = hits_of(quads);
  HitIndex emitted_hits = hits_of(emitted);
  const std::array directions{directions_of(all, quads, exhaustive), directions_of(all, emitted, exhaustive),
                              directions_of(rules.quintuplets, so_far[2], exhaustive)};
  const CmsRules::SeedRivals rivals{directions[0].grid(), directions[1].grid(), directions[2].grid(), distances};
  return indices_where(all,
                       [&](std::int32_t index) { return rules.keeps_seed(index, rivals, quad_hits, emitted_hits); });
}

}  // namespace

Selection apply_cms_rules(const CmsObjects& objects, const Settings& settings, const WorkingPoints& seed_distances,
                          bool exhaustive) {
  std::vector<std::uint8_t> in_seeded(objects.quintuplets.size());
  for (const auto& seeded : objects.seeded_quintuplets) in_seeded[seeded.quintuplet] = 1;
  const CmsRules rules{settings, objects.seeds, objects.quintuplets, objects.seeded_triplets, in_seeded};
  Selection selection{indices_where(objects.seeded_quintuplets,
                                    [&](std::int32_t index) { return !objects.seeded_quintuplets[index].flagged; }),
                      kept_seeded_triplets(objects, rules, exhaustive), kept_quintuplets(rules, exhaustive)};
  selection[3] = kept_seeds(objects, rules, selection, seed_distances, exhaustive);
  return selection;
}

}  // namespace driftline::lst
