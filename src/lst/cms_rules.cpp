#include "lst/cms_rules.hpp"

#include <tuple>
#include <utility>

#include "lst/direction_index.hpp"

namespace driftline::lst {
namespace {

using Indices = std::vector<std::int32_t>;

float squared_distance(const CmsObjects::Embedding& a, const CmsObjects::Embedding& b) {
  float sum = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis) sum += squared(a[axis] - b[axis]);
  return sum;
}

template <class Test>
Indices indices_where(std::size_t count, Test test) {
  Indices indices;
  for (std::int32_t index = 0; std::cmp_less(index, count); ++index) {
    if (test(index)) indices.push_back(index);
  }
  return indices;
}

/// Some objects, to be searched by direction.
template <class DirectionOf>
class Cones {
 public:
  Cones(const Indices& members, DirectionOf direction_of, bool exhaustive)
      : direction_of_(direction_of), index_(points(members), exhaustive) {}

  /// Whether `test(member, dR^2)` holds for any member with dR^2 under `cone`.
  template <class Test>
  [[nodiscard]] bool any_within(const Direction& centre, float cone, Test test) const {
    const float reach = 1.001F * square_root(cone);
    return index_.any_near(centre, {reach, reach}, [&](std::int32_t member) {
      const float distance = lst::squared_distance(centre, direction_of_(member));
      return distance < cone && test(member, distance);
    });
  }
  [[nodiscard]] bool any_within(const Direction& centre, float cone) const {
    return any_within(centre, cone, [](std::int32_t, float) { return true; });
  }
  [[nodiscard]] const DirectionIndex& index() const { return index_; }

 private:
  [[nodiscard]] std::vector<DirectionIndex::Point> points(const Indices& members) const {
    std::vector<DirectionIndex::Point> all;
    all.reserve(members.size());
    for (const std::int32_t member : members) all.push_back({direction_of_(member), member});
    return all;
  }

  DirectionOf direction_of_;
  DirectionIndex index_;
};

class CmsRules {
 public:
  CmsRules(const CmsObjects& objects, const Settings& settings, bool exhaustive)
      : objects_(objects), settings_(settings), exhaustive_(exhaustive), in_seeded_(objects.quintuplets.size()) {
    for (const auto& seeded : objects.seeded_quintuplets) in_seeded_[seeded.quintuplet] = true;
  }

  [[nodiscard]] Indices seeded_triplets() const {
    Indices used;
    for (const auto& seeded : objects_.seeded_quintuplets) used.push_back(seeded.seed);
    const auto cones = seed_cones(used);
    return indices_where(objects_.seeded_triplets.size(), [&](std::int32_t index) {
      const auto& triplet = objects_.seeded_triplets[index];
      return !triplet.flagged && !cones.any_within(objects_.seeds[triplet.seed].direction, settings_.cms_seed_cone);
    });
  }

  [[nodiscard]] Indices quintuplets() const {
    const auto& all = objects_.quintuplets;
    const auto survivors =
        quintuplet_cones(indices_where(all.size(), [&](std::int32_t index) { return !all[index].flagged; }));
    const auto seeded =
        quintuplet_cones(indices_where(all.size(), [&](std::int32_t index) { return in_seeded_[index]; }));
    const Cones triplets(
        indices_where(objects_.seeded_triplets.size(), [](std::int32_t) { return true; }),
        [&](std::int32_t index) { return objects_.seeded_triplets[index].direction; }, exhaustive_);
    return indices_where(all.size(), [&](std::int32_t index) {
      const auto& own = all[index];
      if (own.flagged || in_seeded_[index] || !own.tight) return false;
      const auto beats_it = [&](std::int32_t other) {
        const bool better = in_seeded_[other] || std::tuple(all[other].score, other) > std::tuple(own.score, index);
        return better && are_duplicates(own, all[other], own.hits.shared_with(all[other].hits));
      };
      const auto repeats_it = [&](std::int32_t other, float) { return are_duplicates(own, all[other], 0); };
      return !survivors.index().any_near(own.direction, {settings_.cms_window, settings_.cms_window}, beats_it) &&
             !seeded.any_within(own.direction, std::max(settings_.cms_wide_cone, settings_.cms_narrow_cone),
                                repeats_it) &&
             !triplets.any_within(own.direction, settings_.cms_narrow_cone);
    });
  }

  [[nodiscard]] Indices seeds(const Indices& emitted_seeds, const Indices& emitted_quintuplets,
                              const WorkingPoints& distances) const {
    const auto& all = objects_.seeds;
    const Indices quads =
        indices_where(all.size(), [&](std::int32_t index) { return all[index].quad && !all[index].flagged; });
    const auto quad_cones = seed_cones(quads);
    const auto emitted_cones = seed_cones(emitted_seeds);
    const auto standalone = quintuplet_cones(emitted_quintuplets);
    HitIndex quad_hits = hit_index(quads);
    HitIndex emitted_hits = hit_index(emitted_seeds);
    return indices_where(all.size(), [&](std::int32_t index) {
      const auto& own = all[index];
      if (own.flagged || !own.quad) return !own.flagged && settings_.triplet_seeds;
      const auto beats_it = [&](std::int32_t other, auto /*closeness*/) {
        return magnitude(all[other].direction.eta - own.direction.eta) <= settings_.cms_window &&
               std::tuple(all[other].score, other) > std::tuple(own.score, index);
      };
      if (settings_.clean_seeds && (quad_hits.any_sharing(own.hits, beats_it) ||
                                    quad_cones.any_within(own.direction, settings_.cms_seed_cone, beats_it)))
        return false;
      const auto embeds_near = [&](std::int32_t quintuplet, float) {
        return squared_distance(own.embedding, objects_.quintuplets[quintuplet].embedding) <
               squared(distances.at(own.direction.eta));
      };
      return !emitted_hits.any_sharing(own.hits, [](std::int32_t, int) { return true; }) &&
             !emitted_cones.any_within(own.direction, settings_.cms_emitted_seed_cone) &&
             !standalone.any_within(own.direction, settings_.cms_wide_cone, embeds_near);
    });
  }

 private:
  template <class Object>
  struct DirectionIn {
    const std::vector<Object>& objects;
    Direction operator()(std::int32_t index) const { return objects[index].direction; }
  };
  [[nodiscard]] Cones<DirectionIn<CmsObjects::Seed>> seed_cones(const Indices& members) const {
    return {members, {objects_.seeds}, exhaustive_};
  }
  [[nodiscard]] Cones<DirectionIn<CmsObjects::Quintuplet>> quintuplet_cones(const Indices& members) const {
    return {members, {objects_.quintuplets}, exhaustive_};
  }

  [[nodiscard]] HitIndex hit_index(const Indices& seeds) const {
    HitIndex index(objects_.seed_hit_count, exhaustive_);
    for (const std::int32_t seed : seeds) index.add(seed, objects_.seeds[seed].hits);
    return index;
  }

  [[nodiscard]] bool are_duplicates(const CmsObjects::Quintuplet& a, const CmsObjects::Quintuplet& b,
                                    int shared_hits) const {
    const float cone = lst::squared_distance(a.direction, b.direction);
    const float embedded = squared_distance(a.embedding, b.embedding);
    return (cone < settings_.cms_wide_cone && embedded < settings_.cms_near_embedding) ||
           (embedded < settings_.cms_far_embedding &&
            (cone < settings_.cms_narrow_cone || shared_hits >= settings_.cms_shared_hits));
  }

  const CmsObjects& objects_;
  const Settings& settings_;
  bool exhaustive_;
  std::vector<bool> in_seeded_;
};

}  // namespace

Selection apply_cms_rules(const CmsObjects& objects, const Settings& settings, const WorkingPoints& seed_distances,
                          bool exhaustive) {
  const CmsRules rules(objects, settings, exhaustive);
  Selection selection{indices_where(objects.seeded_quintuplets.size(),
                                    [&](std::int32_t index) { return !objects.seeded_quintuplets[index].flagged; }),
                      rules.seeded_triplets(), rules.quintuplets()};
  Indices emitted_seeds;
  for (const std::int32_t index : selection[0]) emitted_seeds.push_back(objects.seeded_quintuplets[index].seed);
  for (const std::int32_t index : selection[1]) emitted_seeds.push_back(objects.seeded_triplets[index].seed);
  selection[3] = rules.seeds(emitted_seeds, selection[2], seed_distances);
  return selection;
}

}  // namespace driftline::lst
