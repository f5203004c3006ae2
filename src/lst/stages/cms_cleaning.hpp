#pragma once

#include "lst/rules/claims.hpp"
#include "lst/rules/cms.hpp"
#include "lst/rules/features.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

/// Only objects that survived their own duplicate removal are ever compared, so only they are embedded.
struct Embed {
  static constexpr std::size_t outputs = embedding_size;

  Column<ChainId, Fit<float>> fits;
  Column<ChainId, CmsChain> chains;

  [[nodiscard]] DRIFTLINE_RULE bool takes(ChainId id) const { return !chains[id].flagged; }
  [[nodiscard]] DRIFTLINE_RULE EmbeddingInputs inputs(ChainId id) const { return embedding_inputs_of(fits[id]); }
  DRIFTLINE_RULE void store(ChainId id, const Embedding& embedding) const { chains[id].embedding = embedding; }
};

template <class Runner>
Column<ChainId, CmsChain> cms_chains_of(Runner& run, const EventColumns& event, ChainKind kind, NetworkRole embedding) {
  const auto chains = run.template column<CmsChain>(event.chains(kind).rows());
  run.for_each(chains.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) { chains[id] = cms_chain_of(event, kind, id); });
  run.evaluate(embedding, chains.rows, Embed{event.chains(kind).fits, chains});
  return chains;
}

template <class Runner>
CmsRules cms_rules_for(Runner& run, const EventColumns& event) {
  const auto quintuplets = run.template column<CmsSeededQuintuplet>(event.chains(ChainKind::seeded_quintuplet).rows());
  const auto triplets = run.template column<CmsSeededTriplet>(event.chains(ChainKind::seeded_triplet).rows());
  run.for_each(quintuplets.rows,
               [=] DRIFTLINE_HOST_DEVICE(ChainId id) { quintuplets[id] = cms_seeded_quintuplet_of(event, id); });
  run.for_each(triplets.rows,
               [=] DRIFTLINE_HOST_DEVICE(ChainId id) { triplets[id] = cms_seeded_triplet_of(event, id); });
  return {event.settings, cms_chains_of(run, event, ChainKind::seed, NetworkRole::seed_embedding),
          cms_chains_of(run, event, ChainKind::quintuplet, NetworkRole::quintuplet_embedding), quintuplets, triplets};
}

using Marks = Column<ChainId, std::uint8_t>;

/// Those of `objects` that are marked.
template <class Object>
struct Marked {
  Column<ChainId, Object> objects;
  Marks marks;

  [[nodiscard]] DRIFTLINE_RULE bool takes(ChainId id) const { return marks[id] != 0; }
  [[nodiscard]] DRIFTLINE_RULE Direction direction_of(ChainId id) const { return objects[id].direction; }
};

template <class Runner, class Object>
DirectionGrid<ChainId> grid_of_marked(Runner& run, Column<ChainId, Object> objects, Marks marks) {
  return grid_of(run, objects.rows, Marked<Object>{objects, marks});
}

struct QuadOnHit {
  SeedHitId hit;
  ChainId seed;
};

struct ByHitAndEta {
  static constexpr int bits = 64;

  Column<ChainId, CmsChain> seeds;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(const QuadOnHit& own) const {
    return static_cast<std::uint64_t>(own.hit.value) << 32 | rising_bits(seeds[own.seed].direction.eta);
  }
};

/// Marks the quads that share a hit with one that beats them. Among those on a hit, each looks both ways in eta, as far
/// as the nearest better one. That takes n log n steps for n of them, in whatever order their scores are.
template <class Runner>
Marks mark_beaten_on_a_hit(Runner& run, const CmsRules& rules) {
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(ChainId id, Sink<Runner, QuadOnHit> & sink) {
    if (!rules.is_quad(id)) return;
    for (const std::int32_t hit : rules.seeds[id].hits.hits()) sink.add({{hit}, id});
  };
  const auto sorted =
      run.sort(run.template collect<QuadOnHit>(rules.seeds.rows, enter).items, ByHitAndEta{rules.seeds});
  const Marks beaten = run.template zeros<std::uint8_t>(rules.seeds.rows);
  run.accumulate(sorted.rows, [=] DRIFTLINE_HOST_DEVICE(Place place) {
    const QuadOnHit own = sorted[place];
    for (int distance = 1, sides = 2; sides > 0; ++distance) {
      sides = 0;
      for (const Place other : {place + -distance, place + distance}) {
        if (!other.exists() || !(other < sorted.rows.end()) || sorted[other].hit != own.hit ||
            !rules.are_abreast(own.seed, sorted[other].seed))
          continue;
        if (rules.beats_seed(sorted[other].seed, own.seed)) {
          beaten[own.seed] = 1;
          return;
        }
        ++sides;
      }
    }
  });
  return beaten;
}

/// Marks the chains that become candidates, by ChainKind.
template <class Runner>
std::array<Marks, chain_kinds.size()> select_as_cms(Runner& run, const CmsRules& rules, Rows<SeedHitId> seed_hits,
                                                    const WorkingPoints* distances) {
  const auto marks_for = [&run](Rows<ChainId> rows) { return run.template zeros<std::uint8_t>(rows); };
  const Marks kept_pt5 = marks_for(rules.seeded_quintuplets.rows);
  const Marks used = marks_for(rules.seeds.rows);
  const Marks emitted = marks_for(rules.seeds.rows);
  const Marks in_seeded = marks_for(rules.quintuplets.rows);
  run.accumulate(kept_pt5.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    const CmsSeededQuintuplet& own = rules.seeded_quintuplets[id];
    used[own.seed] = in_seeded[own.quintuplet] = 1;
    if (!own.flagged) kept_pt5[id] = emitted[own.seed] = 1;
  });

  const Marks kept_pt3 = marks_for(rules.seeded_triplets.rows);
  const Marks every_pt3 = marks_for(rules.seeded_triplets.rows);
  const auto used_grid = grid_of_marked(run, rules.seeds, used);
  run.accumulate(kept_pt3.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    every_pt3[id] = 1;
    if (rules.keeps_seeded_triplet(id, used_grid)) kept_pt3[id] = emitted[rules.seeded_triplets[id].seed] = 1;
  });

  const Marks kept_t5 = marks_for(rules.quintuplets.rows);
  const Marks unflagged = marks_for(rules.quintuplets.rows);
  run.for_each(unflagged.rows,
               [=] DRIFTLINE_HOST_DEVICE(ChainId id) { unflagged[id] = rules.quintuplets[id].flagged ? 0 : 1; });
  const auto unflagged_grid = grid_of_marked(run, rules.quintuplets, unflagged);
  const auto in_seeded_grid = grid_of_marked(run, rules.quintuplets, in_seeded);
  const auto pt3_grid = grid_of_marked(run, rules.seeded_triplets, every_pt3);
  run.for_each(kept_t5.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    const auto is_in_seeded = [&](ChainId other) { return in_seeded[other] != 0; };
    kept_t5[id] = rules.keeps_quintuplet(id, unflagged_grid, in_seeded_grid, is_in_seeded, pt3_grid) ? 1 : 0;
  });

  const Marks kept_seeds = marks_for(rules.seeds.rows);
  const Marks quads = marks_for(rules.seeds.rows);
  const auto emitted_hits = run.template zeros<std::uint8_t>(seed_hits);
  run.accumulate(quads.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    quads[id] = rules.is_quad(id) ? 1 : 0;
    if (emitted[id] == 0) return;
    for (const std::int32_t hit : rules.seeds[id].hits.hits()) emitted_hits[SeedHitId{hit}] = 1;
  });
  const Marks beaten = mark_beaten_on_a_hit(run, rules);
  const auto quad_grid = grid_of_marked(run, rules.seeds, quads);
  const auto emitted_grid = grid_of_marked(run, rules.seeds, emitted);
  const auto kept_t5_grid = grid_of_marked(run, rules.quintuplets, kept_t5);
  run.for_each(kept_seeds.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    SharedHits shares{beaten[id] != 0, false};
    for (const std::int32_t hit : rules.seeds[id].hits.hits()) shares.with_emitted |= emitted_hits[SeedHitId{hit}] != 0;
    kept_seeds[id] = rules.keeps_seed(id, quad_grid, emitted_grid, shares, kept_t5_grid, *distances) ? 1 : 0;
  });
  return {kept_pt5, kept_pt3, kept_t5, Marks{}, kept_seeds};
}

template <class Runner>
Column<Place, Contender> clean_as_cms_2025(Runner& run, const EventColumns& event) {
  const auto kept = select_as_cms(run, cms_rules_for(run, event), event.seed_hit_rows,
                                  &event.thresholds_of(NetworkRole::seed_embedding).loose);
  const auto chains = rows_of_kinds(event, [](ChainKind kind) { return kind != ChainKind::triplet; });
  const auto take_kept = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    chains.at(place, [&](std::size_t kind, int index) {
      if (kept[kind][ChainId{index}] != 0) sink.add(contender_of(event, static_cast<ChainKind>(kind), ChainId{index}));
    });
  };
  return run.template collect<Contender>(chains.all(), take_kept).items;
}

}  // namespace driftline::lst
