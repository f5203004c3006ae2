#pragma once

#include "driftline/lst/track_finder.hpp"
#include "gpu/arbitration.hpp"
#include "gpu/collect.hpp"
#include "lst/gpu/tables.hpp"
#include "lst/rules/following.hpp"
#include "lst/rules/record.hpp"

namespace driftline::lst::on_gpu {

using gpu::Count;
using gpu::List;
using gpu::Sink;
using gpu::Standing;
using gpu::Stretches;

struct Tally {
  Pruned pruned;
  std::uint32_t largest_seed_impact;  ///< A float's bits.
};

/// A chain or a track that may be chosen. It is its own list of crossings.
struct Contender {
  std::uint64_t rank;  ///< The lower wins, within a tier.
  int tier;
  ChainKind built_as;
  std::int32_t index;
  std::int32_t seed;
  const Fit<float>* fit;
  ChainCrossings chain;
  std::span<const HitOnTrack> passages;  ///< Instead of the chain's, if there are any.

  [[nodiscard]] DRIFTLINE_RULE std::size_t size() const { return passages.empty() ? chain.size() : passages.size(); }
  DRIFTLINE_RULE const Crossing& operator[](std::size_t place) const {
    if (passages.empty()) return chain[place];
    return passages[place];
  }
};

/// A scene's lists of chains, one after the other, each with its unused room.
struct ChainCounts {
  std::array<Count, chain_kinds.size()> counts{};

  [[nodiscard]] Count all() const {
    int bound = 0;
    for (const Count& count : counts) bound += count.bound;
    return {bound};
  }

  /// Calls visit(kind, index) if a chain is at that place.
  template <class Visit>
  DRIFTLINE_RULE void at(int place, Visit visit) const {
    std::size_t kind = 0;
    while (place >= counts[kind].bound) place -= counts[kind++].bound;
    if (place < counts[kind].get()) visit(static_cast<ChainKind>(kind), place);
  }
};

/// One event on its way through the stages, which are declared in their order. They only queue kernels.
struct Work {
  gpu::Pass& pass;
  const Tables& tables;
  EventColumns scene;
  Span<Tally> tally;

  List<std::int32_t> input_seeds;
  int seed_hit_count = 0;
  DirectionGrid seed_directions;
  List<MiniDoublet> mini_doublets;
  List<Segment> segments;
  Ranges segments_from;
  Ranges triplets_from;
  std::array<List<Chain>, chain_kinds.size()> chains;
  std::array<List<GrownTrack>, 2> tracks;  ///< By wave.
  std::array<List<HitOnTrack>, 2> passages;

  [[nodiscard]] const List<Chain>& of_kind(ChainKind kind) const { return chains[static_cast<std::size_t>(kind)]; }
  void set(ChainKind kind, const List<Chain>& list) {
    chains[static_cast<std::size_t>(kind)] = list;
    scene.chains[static_cast<std::size_t>(kind)] = list.items.view();
  }
  [[nodiscard]] ChainCounts counts_of(std::span<const ChainKind> kinds) const {
    ChainCounts chosen;
    for (const ChainKind kind : kinds) chosen.counts[static_cast<std::size_t>(kind)] = of_kind(kind).count;
    return chosen;
  }
};

/// These two refuse the pass if the CPU's would throw.
void group_hits(Work& work, const EventView& event);
void prepare_seeds(Work& work, const EventView& event);
void build_mini_doublets(Work& work);
void build_segments(Work& work);
void build_triplets(Work& work);
void build_quintuplets(Work& work);
void build_seeded_quintuplets(Work& work);
void build_seeded_triplets(Work& work);
void build_tracks(Work& work);
/// These two give the candidates in any order.
List<Contender> clean_by_quality(Work& work);
List<Contender> clean_as_cms_2025(Work& work);

struct Written {
  Record record;
  int modules;
};

/// In the order of the output. Each record's crossings follow those of the one before.
struct Output {
  List<Written> records;
  List<Crossing> crossings;
};

Output write_candidates(Work& work, const List<Contender>& chosen);

/// After the pass has finished.
Objects fetch_objects(const Work& work);
void fetch_features(const Work& work, Result& result);

}  // namespace driftline::lst::on_gpu
