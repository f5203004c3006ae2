#pragma once

#include "lst/reference/store.hpp"
#include "lst/rules/claims.hpp"
#include "lst/rules/cms.hpp"

namespace driftline::lst::reference {

// In their order.
void group_hits(Store& event);
void prepare_seeds(Store& event);
void pair_hits(Store& event);
void follow_seeds(Store& event);
void build_mini_doublets(Store& event);
void build_segments(Store& event);
void build_triplets(Store& event);
void build_quintuplets(Store& event);
void build_seeded_quintuplets(Store& event);
void build_seeded_triplets(Store& event);
void build_tracks(Store& event);
void choose_candidates(Store& event);

/// Those that stand, in their order. They add to `claims`.
std::vector<Contender> take_in_turn(const Store& event, const std::vector<Contender>& contenders, ClaimSet& claims,
                                    bool compares_helices);
void flag_duplicates(const Store& event, ChainKind kind);
std::vector<Contender> clean_by_quality(Store& event);
std::vector<Contender> clean_as_cms_2025(Store& event);

/// The chains that become candidates, by ChainKind.
std::array<std::vector<ChainId>, chain_kinds.size()> select_as_cms(const CmsRules& rules,
                                                                   const WorkingPoints& distances);

}  // namespace driftline::lst::reference
