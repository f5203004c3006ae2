#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "lst/stages/mini_doublets.hpp"
#include "lst/stages/segments.hpp"
#include "lst/stages/triplets.hpp"

namespace driftline::lst::cpu {

using MiniDoubletPair = Pair<MiniDoubletId, MiniDoubletId>;

struct FitTask {
  const Measurement<float>* measurements;
  const Surroundings<float>* surroundings;
  const MiniDoubletId* places;  ///< Among both.
  int middle;
  float inner_gap;
  const SeedState<float>* seed;
  Fit<float>* fit;
  FitDetails<float>* details;  ///< If they are wanted.
};

/// The rules that run a vector at a time, for one instruction set.
struct KernelTable {
  /// Appends the pairs that make mini-doublets.
  void (*pair_hits)(const EventColumns&, ModuleId, Range<LocalHitId> anchors, std::vector<HitPair>& pairs);
  void (*prepare_linking)(const PrepareLinking&, Range<MiniDoubletId>);
  /// Appends the pairs of one from `inner` and one from `outer` that may_link().
  void (*preselect)(const LinkMiniDoublets&, const Cuts&, Range<MiniDoubletId> inner,
                    std::span<const Range<MiniDoubletId>> outer, std::vector<MiniDoubletPair>& pairs);
  void (*link_pairs)(const EventColumns&, const Cuts&, std::span<const MiniDoubletPair> pairs,
                     std::vector<SegmentRow>& segments);
  /// Keeps the pairs in which the second continues the first, with their costs. Returns how many there are.
  std::size_t (*keep_continuing)(const EventColumns&, std::span<SegmentPair> pairs);
  /// For tasks that all have one shape, and all or none a seed, and all or none want details.
  void (*fit)(std::span<const FitTask> tasks, TrackShape, const EventColumns&);
};

const KernelTable& kernels_for(std::string_view instruction_set);

}  // namespace driftline::lst::cpu
