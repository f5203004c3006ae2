#include "lst/reference/steps.hpp"
#include "lst/rules/claims.hpp"
#include "lst/rules/features.hpp"

namespace driftline::lst::reference {
namespace {

using ChainIds = std::vector<ChainId>;

template <class Test>
ChainIds ids_where(Rows<ChainId> rows, Test test) {
  ChainIds ids;
  for (const ChainId id : rows) {
    if (test(id)) ids.push_back(id);
  }
  return ids;
}

template <class Object>
EveryOne<ChainId> set_of(const Column<ChainId, Object>& objects, const ChainIds& ids) {
  EveryOne<ChainId> set;
  for (const ChainId id : ids) set.members.push_back({objects[id].direction, id});
  return set;
}

template <class Describe>
auto described(Store& event, ChainKind kind, Describe describe) {
  std::vector<decltype(describe(event, ChainId{}))> all;
  for (const ChainId id : event.chains(kind).rows()) all.push_back(describe(event, id));
  return event.keep<ChainId>(std::move(all));
}

Column<ChainId, CmsChain> embedded(Store& event, ChainKind kind, NetworkRole network) {
  return described(event, kind, [&](const Store& /*event*/, ChainId id) {
    CmsChain chain = cms_chain_of(event, kind, id);
    if (!chain.flagged)
      std::ranges::copy(event.evaluate(network, embedding_inputs_of(event.chains(kind).fits[id])),
                        chain.embedding.begin());
    return chain;
  });
}

}  // namespace

std::array<ChainIds, chain_kinds.size()> select_as_cms(const CmsRules& rules, const WorkingPoints& distances) {
  ChainIds pt5s;
  ChainIds used_seeds;
  ChainIds emitted_seeds;
  ChainIds in_seeded;
  for (const ChainId id : rules.seeded_quintuplets.rows) {
    const CmsSeededQuintuplet& own = rules.seeded_quintuplets[id];
    used_seeds.push_back(own.seed);
    in_seeded.push_back(own.quintuplet);
    if (own.flagged) continue;
    pt5s.push_back(id);
    emitted_seeds.push_back(own.seed);
  }

  const auto used = set_of(rules.seeds, used_seeds);
  const ChainIds pt3s =
      ids_where(rules.seeded_triplets.rows, [&](ChainId id) { return rules.keeps_seeded_triplet(id, used); });
  for (const ChainId id : pt3s) emitted_seeds.push_back(rules.seeded_triplets[id].seed);

  const auto& quintuplets = rules.quintuplets;
  const auto unflagged =
      set_of(quintuplets, ids_where(quintuplets.rows, [&](ChainId id) { return !quintuplets[id].flagged; }));
  const auto seeded = set_of(quintuplets, in_seeded);
  const auto is_seeded = [&](ChainId id) { return std::ranges::count(in_seeded, id.value, &ChainId::value) > 0; };
  const auto triplets =
      set_of(rules.seeded_triplets, ids_where(rules.seeded_triplets.rows, [](ChainId) { return true; }));
  const ChainIds t5s = ids_where(
      quintuplets.rows, [&](ChainId id) { return rules.keeps_quintuplet(id, unflagged, seeded, is_seeded, triplets); });

  const auto& seeds = rules.seeds;
  const ChainIds quad_ids = ids_where(seeds.rows, [&](ChainId id) { return rules.is_quad(id); });
  const auto quads = set_of(seeds, quad_ids);
  const auto emitted = set_of(seeds, emitted_seeds);
  const auto kept_t5s = set_of(quintuplets, t5s);
  const auto is_kept = [&](ChainId id) {
    const auto shares_a_hit = [&](ChainId other) { return seeds[id].hits.shared_with(seeds[other].hits) > 0; };
    const auto is_better = [&](ChainId other) { return shares_a_hit(other) && rules.beats_seed(other, id); };
    const SharedHits shares{std::ranges::any_of(quad_ids, is_better), std::ranges::any_of(emitted_seeds, shares_a_hit)};
    return rules.keeps_seed(id, quads, emitted, shares, kept_t5s, distances);
  };
  return {pt5s, pt3s, t5s, ChainIds{}, ids_where(seeds.rows, is_kept)};
}

std::vector<Contender> clean_as_cms_2025(Store& event) {
  const CmsRules rules{event.settings, embedded(event, ChainKind::seed, NetworkRole::seed_embedding),
                       embedded(event, ChainKind::quintuplet, NetworkRole::quintuplet_embedding),
                       described(event, ChainKind::seeded_quintuplet,
                                 [](const Store& all, ChainId id) { return cms_seeded_quintuplet_of(all, id); }),
                       described(event, ChainKind::seeded_triplet,
                                 [](const Store& all, ChainId id) { return cms_seeded_triplet_of(all, id); })};
  const auto kept = select_as_cms(rules, event.thresholds_of(NetworkRole::seed_embedding).loose);
  std::vector<Contender> chosen;
  for (const ChainKind kind : chain_kinds) {
    for (const ChainId id : kept[static_cast<std::size_t>(kind)]) chosen.push_back(contender_of(event, kind, id));
  }
  return chosen;
}

}  // namespace driftline::lst::reference
