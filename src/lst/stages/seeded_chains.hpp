#pragma once

#include "lst/rules/seed_match.hpp"
#include "lst/stages/duplicates.hpp"
#include "tracking/pipeline/search.hpp"

namespace driftline::lst {

/// Offers each of `chains` the seeds on its helix.
struct AttachSeeds : Cheapest<Pair<ChainId, SeedId>> {
  static constexpr bool searches = true;

  ChainKind kind;
  EventColumns event;
  Chains chains;
  Column<SeedId, std::uint8_t> taken_seeds;  ///< By pT5s. These two are set only for pT3s.
  Column<MiniDoubletId, std::uint8_t> taken_mini_doublets;

  template <class Best>
  DRIFTLINE_RULE void operator()(ChainId chain, Best& best) const {
    const bool takes_leftovers = kind == ChainKind::seeded_triplet;
    const auto is_taken = [&](MiniDoubletId id) { return taken_mini_doublets[id] != 0; };
    if (chains.grades[chain].duplicate || (takes_leftovers && !may_take_seed(event, chains.parts[chain], is_taken)))
      return;
    const Fit<float>& fit = chains.fits[chain];
    const float sigmas = event.settings.seed_sigmas;
    const auto reach = std::bit_cast<float>(event.counts().seed_impact_reach);
    if (magnitude(fit.d0) > reach + sigmas * square_root(fit.d0_variance)) return;
    search_near(best, event.seed_grid, direction_of(fit), seed_window_of(fit, sigmas), [&](ChainId seed, auto& kept) {
      if (event.claims[claim_on(event, as_seed(seed))] != 0 || (takes_leftovers && taken_seeds[as_seed(seed)] != 0))
        return;
      const Verdict<float> verdict = matches(fit, event.seeds().fits[seed], sigmas);
      if (verdict.accepted) kept.add({chain, as_seed(seed), verdict.cost});
    });
  }
  [[nodiscard]] DRIFTLINE_RULE ChainParts parts_of(const Item& pair) const {
    return seeded_chain_of(chains, pair.from, pair.to);
  }
};

template <class Runner>
void attach_seeds(Runner& run, EventColumns& event, ChainKind kind, ChainKind from,
                  Column<SeedId, std::uint8_t> taken_seeds, Column<MiniDoubletId, std::uint8_t> taken_mini_doublets) {
  const AttachSeeds attach{{event.settings.max_seeds_per_chain, &event.counts().pruned.seeded_chains},
                           kind,
                           event,
                           event.chains(from),
                           taken_seeds,
                           taken_mini_doublets};
  event.chains(kind) = run.build_chains(attach.chains.rows(), attach);
  flag_duplicates(run, event, kind);
}

struct BuildSeededQuintuplets {
  static constexpr std::string_view name = "seeded_quintuplets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    attach_seeds(run, event, ChainKind::seeded_quintuplet, ChainKind::quintuplet, {}, {});
  }
};

/// From the seeds and triplets that pT5s have left.
struct BuildSeededTriplets {
  static constexpr std::string_view name = "seeded_triplets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const auto taken_seeds = run.template zeros<std::uint8_t>(event.input_seed.rows);
    const auto taken_mini_doublets = run.template zeros<std::uint8_t>(event.mini_doublets.rows);
    const Chains seeded = event.chains(ChainKind::seeded_quintuplet);
    run.accumulate(seeded.rows(), [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
      if (seeded.grades[id].duplicate) return;
      taken_seeds[seeded.parts[id].seed] = 1;
      for (const MiniDoubletId part : seeded.parts[id].mini_doublets) taken_mini_doublets[part] = 1;
    });
    attach_seeds(run, event, ChainKind::seeded_triplet, ChainKind::triplet, taken_seeds, taken_mini_doublets);
  }
};

}  // namespace driftline::lst
