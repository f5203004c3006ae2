#include "lst/gpu/ambiguity.hpp"
#include "lst/gpu/grid.hpp"
#include "lst/rules/cms.hpp"
#include "lst/rules/features.hpp"

namespace driftline::lst::on_gpu {
namespace {

/// What each chain is, as bits.
enum Role : std::uint8_t { any = 1, unflagged = 2, unflagged_quad = 4, in_seeded = 8, in_kept = 16, kept = 32 };

/// For each chain of one kind.
struct Cast {
  Count count;
  Span<Direction> directions;
  Span<std::uint32_t> roles;
};

DirectionGrid grid_of(gpu::Pass& pass, const Cast& cast, std::uint32_t role) {
  return make_grid(pass, cast.count, [=] DRIFTLINE_HOST_DEVICE(int index, const GridSink& grid) {
    if ((cast.roles[index] & role) != 0) grid.add(cast.directions[index], index);
  });
}

/// Stands in for a HitIndex.
struct SeedsByHit {
  Stretches<std::int32_t> seeds;
  Span<const std::uint32_t> roles;
  std::uint32_t role;

  template <class Test>
  [[nodiscard]] DRIFTLINE_RULE bool any_sharing(const HitList& own, Test test) const {
    for (const std::int32_t hit : own.hits()) {
      for (const std::int32_t seed : seeds.of(hit).view()) {
        if ((roles[seed] & role) != 0 && test(seed, 1)) return true;
      }
    }
    return false;
  }
};

struct Describe {
  EventColumns scene;
  ChainCounts chains;
  nn::on_gpu::FloatNetwork seed_embedding;
  nn::on_gpu::FloatNetwork quintuplet_embedding;
  std::array<Cast, chain_kinds.size()> casts;
  Span<CmsObjects::Seed> seeds;
  Span<CmsObjects::Quintuplet> quintuplets;
  Span<CmsObjects::SeededTriplet> seeded_triplets;
  Span<std::uint8_t> quintuplet_in_seeded;

  [[nodiscard]] DRIFTLINE_RULE const Cast& cast(ChainKind kind) const { return casts[static_cast<std::size_t>(kind)]; }

  DRIFTLINE_RULE void describe(ChainKind kind, int index) const {
    const Chain& chain = scene.chain(kind, index);
    if (kind == ChainKind::seeded_quintuplet) {
      quintuplet_in_seeded[chain.constituents[1]] = 1;
      gpu::atomic_or(cast(ChainKind::quintuplet).roles[chain.constituents[1]], in_seeded);
      gpu::atomic_or(cast(ChainKind::seed).roles[chain.seed], chain.duplicate ? in_seeded : in_seeded | in_kept);
      if (!chain.duplicate) cast(kind).roles[index] = kept;
      return;
    }
    const bool is_seed = kind == ChainKind::seed;
    const Direction direction = is_seed ? seed_direction(scene, chain) : outer_direction(scene, chain);
    cast(kind).directions[index] = direction;
    gpu::atomic_or(cast(kind).roles[index],
                   chain.duplicate ? any : any | unflagged | (chain.tight ? unflagged_quad : 0));
    if (kind == ChainKind::seeded_triplet) {
      seeded_triplets[index] = {chain.seed, direction, chain.duplicate};
      return;
    }
    CmsObjects::Embedding embedding{};
    if (!chain.duplicate)
      embedding =
          (is_seed ? seed_embedding : quintuplet_embedding).evaluate<embedding_size>(embedding_features(chain.fit));
    if (is_seed) {
      seeds[index] = {direction, seed_hits_of(scene, index), chain.score, chain.tight, chain.duplicate, embedding};
    } else {
      quintuplets[index] = {direction, outer_hits_of(scene, chain), chain.score, chain.tight, chain.duplicate,
                            embedding};
    }
  }

  DRIFTLINE_RULE void operator()(int place) const {
    chains.at(place, [&](ChainKind kind, int index) { describe(kind, index); });
  }
};

Describe describe_chains(Work& work) {
  constexpr std::array kinds{ChainKind::seeded_quintuplet, ChainKind::seeded_triplet, ChainKind::quintuplet,
                             ChainKind::seed};
  gpu::Queue& queue = work.pass.queue;
  const auto bound = [&](ChainKind kind) { return work.of_kind(kind).count.bound; };
  Describe described{work.scene,
                     work.counts_of(kinds),
                     work.tables.seed_embedding,
                     work.tables.quintuplet_embedding,
                     {},
                     queue.allocate<CmsObjects::Seed>(bound(ChainKind::seed)),
                     queue.allocate<CmsObjects::Quintuplet>(bound(ChainKind::quintuplet)),
                     queue.allocate<CmsObjects::SeededTriplet>(bound(ChainKind::seeded_triplet)),
                     queue.zeros<std::uint8_t>(bound(ChainKind::quintuplet))};
  for (const ChainKind kind : kinds) {
    described.casts[static_cast<std::size_t>(kind)] = {work.of_kind(kind).count, queue.allocate<Direction>(bound(kind)),
                                                       queue.zeros<std::uint32_t>(bound(kind))};
  }
  work.pass.for_each(described.chains.all(), described);
  return described;
}

}  // namespace

List<Contender> clean_as_cms_2025(Work& work) {
  gpu::Pass& pass = work.pass;
  const Describe all = describe_chains(work);
  const CmsRules rules{work.scene.settings, all.seeds.view(), all.quintuplets.view(), all.seeded_triplets.view(),
                       all.quintuplet_in_seeded.view()};
  const Cast seeds = all.cast(ChainKind::seed);
  const Cast quintuplets = all.cast(ChainKind::quintuplet);
  const Cast triplets = all.cast(ChainKind::seeded_triplet);

  const DirectionGrid used = grid_of(pass, seeds, in_seeded);
  pass.for_each(triplets.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    if (!rules.keeps_seeded_triplet(index, used)) return;
    triplets.roles[index] |= kept;
    gpu::atomic_or(seeds.roles[rules.seeded_triplets[index].seed], in_kept);
  });

  const CmsRules::QuintupletRivals rivals{grid_of(pass, quintuplets, unflagged), grid_of(pass, quintuplets, in_seeded),
                                          grid_of(pass, triplets, any)};
  pass.for_each(quintuplets.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    if (rules.keeps_quintuplet(index, rivals)) quintuplets.roles[index] |= kept;
  });

  const CmsRules::SeedRivals seed_rivals{grid_of(pass, seeds, unflagged_quad), grid_of(pass, seeds, in_kept),
                                         grid_of(pass, quintuplets, kept), work.tables.seed_distances};
  const auto by_hit =
      gpu::group_by_key<std::int32_t>(pass, work.seed_hit_count, seeds.count,
                                      [=] DRIFTLINE_HOST_DEVICE(int index, const gpu::GroupSink<std::int32_t>& sink) {
                                        if (rules.seeds[index].flagged) return;
                                        for (const std::int32_t hit : rules.seeds[index].hits.hits())
                                          sink.add(hit, index);
                                      });
  const SeedsByHit quads{by_hit, seeds.roles, unflagged_quad};
  const SeedsByHit emitted{by_hit, seeds.roles, in_kept};
  return gpu::collect<Contender>(pass, all.chains.all(), [=] DRIFTLINE_HOST_DEVICE(int place, Sink<Contender>& sink) {
    all.chains.at(place, [&](ChainKind kind, int index) {
      if (kind == ChainKind::seed ? rules.keeps_seed(index, seed_rivals, quads, emitted)
                                  : (all.cast(kind).roles[index] & kept) != 0)
        sink.add(contender_of(all.scene, kind, index));
    });
  });
}

}  // namespace driftline::lst::on_gpu
