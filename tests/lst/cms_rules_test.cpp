#include <cmath>
#include <numbers>

#include "lst/reference/steps.hpp"
#include "lst/stages/cms_cleaning.hpp"
#include "sim/random.hpp"
#include "support.hpp"
#include "tracking/pipeline/cpu/runner.hpp"

namespace driftline::lst {
namespace {

struct CmsObjects {
  std::vector<CmsChain> seeds;
  std::vector<CmsChain> quintuplets;
  std::vector<CmsSeededQuintuplet> seeded_quintuplets;
  std::vector<CmsSeededTriplet> seeded_triplets;
};
using Indices = std::vector<std::int32_t>;
/// Of the pT5s, pT3s, T5s and pLS.
using Selection = std::array<Indices, 4>;

constexpr WorkingPoints distances{{0.9F, 0.85F, 0.8F, 0.75F, 0.7F, 0.65F, 0.6F, 0.55F, 0.5F, 0.45F}};

/// CMS's steps as plain loops over all pairs, with CMS's own numbers, sharing no code with the product.
class AllPairs {
 public:
  AllPairs(const CmsObjects& objects, const Settings& settings) : all_(objects), settings_(settings) {}

  [[nodiscard]] Selection select() const {
    Selection out;
    for (int i = 0; i < std::ssize(all_.seeded_quintuplets); ++i) {
      if (!all_.seeded_quintuplets[i].flagged) out[0].push_back(i);
    }
    for (int i = 0; i < std::ssize(all_.seeded_triplets); ++i) {
      if (emits_seeded_triplet(i)) out[1].push_back(i);
    }
    for (int i = 0; i < std::ssize(all_.quintuplets); ++i) {
      if (!all_.quintuplets[i].flagged && all_.quintuplets[i].tight && !in_seeded(i) && !loses_second_pass(i) &&
          !repeats_seeded(i))
        out[2].push_back(i);
    }
    for (int i = 0; i < std::ssize(all_.seeds); ++i) {
      const CmsChain& seed = all_.seeds[i];
      if (!seed.flagged && (seed.tight ? !loses_to_seed(i) && !repeats_emitted(seed, out) : settings_.triplet_seeds))
        out[3].push_back(i);
    }
    return out;
  }

 private:
  static double turn(const Direction& a, const Direction& b) {
    return std::abs(std::remainder(double{a.phi} - b.phi, 2 * std::numbers::pi));
  }
  static double cone(const auto& a, const auto& b) {
    return std::pow(a.direction.eta - b.direction.eta, 2) + std::pow(turn(a.direction, b.direction), 2);
  }
  static double embedded(const auto& a, const auto& b) {
    double sum = 0;
    for (std::size_t axis = 0; axis < embedding_size; ++axis) sum += std::pow(a.embedding[axis] - b.embedding[axis], 2);
    return sum;
  }
  static int shared(const auto& a, const auto& b) {
    int count = 0;
    for (const int hit : a.hits.hits()) {
      for (const int other : b.hits.hits()) count += hit == other ? 1 : 0;
    }
    return count;
  }
  static bool loses(const auto& list, int i, int j) {
    return list[i].score < list[j].score || (list[i].score == list[j].score && i < j);
  }

  [[nodiscard]] bool in_seeded(int i) const {
    return std::ranges::any_of(all_.seeded_quintuplets, [&](const auto& built) { return built.quintuplet.value == i; });
  }

  [[nodiscard]] bool emits_seeded_triplet(int i) const {
    return !all_.seeded_triplets[i].flagged && std::ranges::none_of(all_.seeded_quintuplets, [&](const auto& built) {
      return cone(all_.seeds[all_.seeded_triplets[i].seed.value], all_.seeds[built.seed.value]) < 1e-5;
    });
  }

  [[nodiscard]] bool loses_second_pass(int i) const {
    for (int j = 0; j < std::ssize(all_.quintuplets); ++j) {
      const auto& a = all_.quintuplets[i];
      const auto& b = all_.quintuplets[j];
      if (i == j || b.flagged || std::abs(a.direction.eta - b.direction.eta) > 0.1 ||
          turn(a.direction, b.direction) > 0.1)
        continue;
      const bool alike = (cone(a, b) < 0.02 && embedded(a, b) < 0.1) ||
                         (embedded(a, b) < 1 && (cone(a, b) < 1e-3 || shared(a, b) >= 5));
      if (alike && (in_seeded(j) || loses(all_.quintuplets, i, j))) return true;
    }
    return false;
  }

  [[nodiscard]] bool repeats_seeded(int i) const {
    const auto& own = all_.quintuplets[i];
    const auto repeats = [&](const CmsSeededQuintuplet& built) {
      const auto& other = all_.quintuplets[built.quintuplet.value];
      return (cone(own, other) < 0.02 && embedded(own, other) < 0.1) ||
             (cone(own, other) < 1e-3 && embedded(own, other) < 1);
    };
    return std::ranges::any_of(all_.seeded_quintuplets, repeats) ||
           std::ranges::any_of(all_.seeded_triplets, [&](const auto& built) { return cone(own, built) < 1e-3; });
  }

  [[nodiscard]] bool loses_to_seed(int i) const {
    for (int j = 0; settings_.clean_seeds && j < std::ssize(all_.seeds); ++j) {
      const auto& a = all_.seeds[i];
      const auto& b = all_.seeds[j];
      if (i == j || !b.tight || b.flagged || std::abs(a.direction.eta - b.direction.eta) > 0.1) continue;
      if ((shared(a, b) > 0 || cone(a, b) < 1e-5) && loses(all_.seeds, i, j)) return true;
    }
    return false;
  }

  [[nodiscard]] bool repeats_emitted(const CmsChain& seed, const Selection& out) const {
    const auto repeats = [&](int other) {
      return shared(seed, all_.seeds[other]) > 0 || cone(seed, all_.seeds[other]) < 1e-6;
    };
    const double reach = distances.values[std::min(9, static_cast<int>(std::abs(seed.direction.eta) / 0.25))];
    return std::ranges::any_of(out[0], [&](int i) { return repeats(all_.seeded_quintuplets[i].seed.value); }) ||
           std::ranges::any_of(out[1], [&](int i) { return repeats(all_.seeded_triplets[i].seed.value); }) ||
           std::ranges::any_of(out[2], [&](int i) {
             return cone(seed, all_.quintuplets[i]) < 0.02 && embedded(seed, all_.quintuplets[i]) < reach * reach;
           });
  }

  const CmsObjects& all_;
  Settings settings_;
};

Selection checked_selection(CmsObjects objects, const Settings& settings = {}) {
  const CmsRules rules{settings, column_of<ChainId>(objects.seeds), column_of<ChainId>(objects.quintuplets),
                       column_of<ChainId>(objects.seeded_quintuplets), column_of<ChainId>(objects.seeded_triplets)};
  CpuMemory memory;
  const SharedThreads threads(1);
  CpuRunner run(memory, threads);
  const auto marks = select_as_cms(run, rules, {1000}, &distances);
  const auto plain = reference::select_as_cms(rules, distances);
  Selection selection;
  Selection of_reference;
  for (std::size_t type = 0; const ChainKind kind : chain_kinds) {
    if (kind == ChainKind::triplet) continue;
    const auto place = static_cast<std::size_t>(kind);
    for (const ChainId id : marks[place].rows) {
      if (marks[place][id] != 0) selection[type].push_back(id.value);
    }
    for (const ChainId id : plain[place]) of_reference[type].push_back(id.value);
    ++type;
  }
  EXPECT_EQ(selection, AllPairs(objects, settings).select());
  EXPECT_EQ(of_reference, selection);
  return selection;
}

HitList hits_from(int first, int count) {
  HitList list;
  for (int hit = first; hit < first + count; ++hit) list.add(hit);
  return list;
}

/// Families of objects around a few directions, at distances from far under the narrowest cone to over the widest.
CmsObjects random_objects(sim::Random& random) {
  CmsObjects objects;
  const auto pick = [&](const auto& list) { return random.below(static_cast<int>(list.size())); };
  const auto spread = [&](double least, double most) {
    return static_cast<float>(random.normal() * least * std::pow(most / least, random.uniform()));
  };
  for (int family = 0; family < 12; ++family) {
    const Direction centre{static_cast<float>(random.uniform(-3, 3)),
                           family < 3 ? pi - 1e-4F : static_cast<float>(random.uniform(-3, 3))};
    const auto near = [&] {
      return Direction{centre.eta + spread(2e-4, 0.2), std::remainder(centre.phi + spread(2e-4, 0.2), 2 * pi)};
    };
    const auto embedding = [&] { return Embedding{spread(0.1, 1), 0, 0, 0, 0, spread(0.1, 1)}; };
    const auto score = [&] { return static_cast<float>(random.below(3)); };
    for (int member = random.below(4); member >= 0; --member) {
      objects.seeds.push_back({near(), hits_from(30 * family + random.below(20), 4), score(), random.chance(0.8),
                               random.chance(0.2), embedding()});
      objects.quintuplets.push_back({near(), hits_from(30 * family + random.below(12), 10), score(), random.chance(0.8),
                                     random.chance(0.2), embedding()});
    }
    if (random.chance(0.4))
      objects.seeded_quintuplets.push_back({{pick(objects.seeds)}, {pick(objects.quintuplets)}, random.chance(0.3)});
    if (random.chance(0.4)) objects.seeded_triplets.push_back({{pick(objects.seeds)}, near(), random.chance(0.3)});
  }
  return objects;
}

TEST(CmsRules, IndexedEqualsAllPairs) {
  for (int round = 0; round < 400; ++round) {
    SCOPED_TRACE(round);
    sim::Random random{static_cast<std::uint64_t>(round)};
    checked_selection(random_objects(random), {.clean_seeds = round % 5 != 0, .triplet_seeds = round % 2 == 0});
  }
}

/// The two objects of a pair lie on either side of phi = pi.
Direction here(float eta = 1) { return {eta, pi - 2e-4F}; }
Direction away(double cone, float eta = 1) {
  const auto step = static_cast<float>(std::sqrt(cone / 2));
  return {eta + step, pi - 2e-4F + step - 2 * pi};
}
Embedding apart(double squared) { return {static_cast<float>(std::sqrt(squared))}; }
CmsChain quad(Direction direction, int first_hit, float score = 0) {
  return {direction, hits_from(first_hit, 4), score, true};
}
CmsChain t5(Direction direction, int first_hit, double embedded = 0, float score = 0) {
  return {direction, hits_from(first_hit, 10), score, true, false, apart(embedded)};
}

/// `objects(x)` must lose one candidate of `type` as x goes from just over `threshold` to just under it.
void expect_threshold(const char* name, std::size_t type, double threshold,
                      const std::function<CmsObjects(double)>& objects) {
  SCOPED_TRACE(name);
  EXPECT_EQ(checked_selection(objects(0.99 * threshold))[type].size() + 1,
            checked_selection(objects(1.01 * threshold))[type].size());
}

TEST(CmsRules, EveryThresholdOfTheQuintuplets) {
  const auto pair = [](Direction second, int first_hit, double embedded) {
    return CmsObjects{.quintuplets = {t5(here(), 0), t5(second, first_hit, embedded)}};
  };
  expect_threshold("near embedding", 2, 0.1, [&](double x) { return pair(away(0.01), 50, x); });
  expect_threshold("far embedding", 2, 1, [&](double x) { return pair(away(5e-4), 50, x); });
  expect_threshold("narrow cone", 2, 1e-3, [&](double x) { return pair(away(x), 50, 0.5); });
  expect_threshold("window in eta", 2, 0.1, [&](double x) { return pair(here(static_cast<float>(1 + x)), 50, 0); });
  expect_threshold("window in phi", 2, 0.1,
                   [&](double x) { return pair({1, static_cast<float>(pi - 2e-4 - x)}, 50, 0); });
  expect_threshold("shared hits", 2, 6, [&](double x) { return pair(away(0.01), static_cast<int>(x), 0.5); });

  // The pT5 is flagged and so is its T5, which keeps them out of the second pass: they veto all the same.
  const auto against_seeded = [&](double cone, double embedded) {
    CmsObjects objects = pair(away(cone), 50, embedded);
    objects.quintuplets[0].flagged = true;
    objects.seeds = {quad({-2, 0}, 0)};
    objects.seeded_quintuplets = {{{0}, {0}, true}};
    return objects;
  };
  expect_threshold("pT5, wide cone", 2, 0.02, [&](double x) { return against_seeded(x, 0); });
  expect_threshold("pT5, near embedding", 2, 0.1, [&](double x) { return against_seeded(0.01, x); });
  expect_threshold("pT5, narrow cone", 2, 1e-3, [&](double x) { return against_seeded(x, 0.5); });
  expect_threshold("pT5, far embedding", 2, 1, [&](double x) { return against_seeded(5e-4, x); });
  expect_threshold("pT3", 2, 1e-3, [](double x) {
    return CmsObjects{{quad({-2, 0}, 0)}, {t5(here(), 0)}, {}, {{{0}, away(x), true}}};
  });
}

TEST(CmsRules, EveryThresholdOfTheSeeds) {
  expect_threshold("pT3 against pT5", 1, 1e-5, [](double x) {
    return CmsObjects{
        {quad(here(), 0), quad(away(x), 10)}, {t5({-2, 0}, 0)}, {{{0}, {0}, true}}, {{{1}, {2, 0}, false}}};
  });
  expect_threshold("cone", 3, 1e-5, [](double x) { return CmsObjects{{quad(here(), 0), quad(away(x), 10)}}; });
  expect_threshold("shared hit", 3, 4,
                   [](double x) { return CmsObjects{{quad(here(), 0), quad(away(1e-3), static_cast<int>(x))}}; });
  expect_threshold("window", 3, 0.1,
                   [](double x) { return CmsObjects{{quad(here(), 0), quad(here(static_cast<float>(1 + x)), 3)}}; });

  const auto against_emitted = [](double cone, int first_hit) {
    CmsObjects objects{{quad(here(), 0), quad(away(cone), first_hit)}, {}, {}, {{{0}, {2, 0}, false}}};
    objects.seeds[0].tight = false;
    return objects;
  };
  expect_threshold("emitted, cone", 3, 1e-6, [&](double x) { return against_emitted(x, 10); });
  expect_threshold("emitted, shared hit", 3, 4, [&](double x) { return against_emitted(1.0, static_cast<int>(x)); });
  expect_threshold("T5, cone", 3, 0.02, [](double x) { return CmsObjects{{quad(here(), 0)}, {t5(away(x), 0)}}; });
  for (const auto& [eta, reach] : {std::pair(0.0F, 0.9),
                                   {0.249F, 0.9},
                                   {-0.25F, 0.85},
                                   {2.249F, 0.5},
                                   {2.5F, 0.45},
                                   {-2.5F, 0.45},
                                   {4.0F, 0.45}}) {
    expect_threshold("T5, working point", 3, reach * reach,
                     [&](double x) { return CmsObjects{{quad(here(eta), 0)}, {t5(away(0.01, eta), 0, x)}}; });
  }
}

TEST(CmsRules, TheWorseOrElseTheEarlierLoses) {
  const auto survivor = [](float first_score) {
    const Selection selection = checked_selection(
        {{quad({-1, 0}, 0, first_score), quad({-1, 0}, 0)}, {t5(here(), 0, 0, first_score), t5(here(), 0)}});
    EXPECT_EQ(selection[2], selection[3]);
    return selection[2];
  };
  EXPECT_EQ(survivor(1), Indices{0});
  EXPECT_EQ(survivor(0), Indices{1});
  EXPECT_EQ(survivor(-1), Indices{1});
}

}  // namespace
}  // namespace driftline::lst
