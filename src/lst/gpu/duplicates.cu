#include "lst/gpu/duplicates.hpp"

#include "lst/rules/chains.hpp"

namespace driftline::lst::on_gpu {
namespace {

struct JudgeDuplicate {
  static constexpr std::uint64_t none = UINT64_MAX;

  List<Chain> chains;
  List<HitList> parts;
  Stretches<std::uint64_t> ranks_with_part;
  Span<const Standing> standings;
  List<std::uint64_t> awaited;  ///< The rank of the best rival that was still open at the last look.
  int hits;

  [[nodiscard]] DRIFTLINE_RULE Standing standing_of(std::uint64_t rank) const {
    return gpu::peek(standings[index_in(rank)]);
  }

  DRIFTLINE_RULE Standing operator()(int index) const {
    if (awaited[index] != none && standing_of(awaited[index]) == Standing::open) return Standing::open;
    if (awaited[index] != none && standing_of(awaited[index]) == Standing::accepted) return Standing::rejected;
    const std::uint64_t own_rank = rank_of(chains[index], index);
    const HitList& own = parts[index];
    std::uint64_t best_open = none;
    // Whatever shares so many parts has one that is not among the first few. A seed comes last.
    for (int part = maximum(minimum(hits, own.size) - 1, 0); part < own.size; ++part) {
      for (const std::uint64_t rank : ranks_with_part.of(own.numbers[part]).view()) {
        if (rank >= own_rank) continue;
        const Standing standing = standing_of(rank);
        if (standing == Standing::rejected || (standing == Standing::open && rank >= best_open)) continue;
        if (!are_duplicates(chains[index], chains[index_in(rank)], own.shared_with(parts[index_in(rank)]), hits))
          continue;
        if (standing == Standing::accepted) return Standing::rejected;
        best_open = rank;
      }
    }
    awaited[index] = best_open;
    return best_open == none ? Standing::accepted : Standing::open;
  }
};

}  // namespace

void flag_duplicates(Work& work, ChainKind kind, int hits) {
  gpu::Pass& pass = work.pass;
  const EventColumns scene = work.scene;
  const List<Chain> chains = work.of_kind(kind);
  const auto parts = pass.list<HitList>(chains.count);
  const auto awaited = pass.list<std::uint64_t>(chains.count);
  pass.for_each(chains.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    parts[index] = kind == ChainKind::seed ? seed_hits_of(scene, index) : parts_of(scene, chains[index]);
    awaited[index] = JudgeDuplicate::none;
  });
  const int keys = kind == ChainKind::seed ? work.seed_hit_count : claim_on_seed_hit(scene, 0);
  const auto ranks = gpu::group_by_key<std::uint64_t>(
      pass, keys, chains.count, [=] DRIFTLINE_HOST_DEVICE(int index, const gpu::GroupSink<std::uint64_t>& sink) {
        for (const std::int32_t part : parts[index].hits()) sink.add(part, rank_of(chains[index], index));
      });
  const auto standings = pass.queue.zeros<Standing>(chains.count.bound);
  gpu::arbitrate(pass, chains.count, standings, JudgeDuplicate{chains, parts, ranks, standings, awaited, hits});
  pass.for_each(chains.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    chains[index].duplicate = standings[index] == Standing::rejected;
  });
}

}  // namespace driftline::lst::on_gpu
