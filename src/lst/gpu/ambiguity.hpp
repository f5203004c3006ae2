#pragma once

#include "lst/gpu/work.hpp"
#include "lst/rules/chains.hpp"

namespace driftline::lst::on_gpu {

DRIFTLINE_RULE Contender contender_of(const EventColumns& scene, ChainKind kind, std::int32_t index) {
  const Chain& chain = scene.chain(kind, index);
  return {rank_of(chain, index),
          static_cast<int>(kind),
          kind,
          index,
          chain.seed,
          &chain.fit,
          {scene.mini_doublets.data(), &chain},
          {}};
}

/// Flags, for all that can be claimed.
Span<std::uint8_t> no_claims(const Work& work);

/// Those that are left, in their order, if the best go first and each claims its hits beside `claimed`, which gains
/// them. With `compares_helices` one also gives way to a better one on the same helix.
List<Contender> resolve_ambiguity(Work& work, const List<Contender>& contenders, Span<std::uint8_t> claimed,
                                  bool compares_helices);

}  // namespace driftline::lst::on_gpu
