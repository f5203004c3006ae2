#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "lst/stages/following.hpp"
#include "lst/stages/hits.hpp"
#include "lst/stages/kinks.hpp"
#include "lst/stages/mini_doublets.hpp"
#include "lst/stages/seeds.hpp"
#include "lst/stages/segments.hpp"
#include "lst/stages/triplets.hpp"

namespace driftline::lst::cpu {

using MiniDoubletPair = Pair<MiniDoubletId, MiniDoubletId>;

/// Hits of one sensor that follow each other in the input.
struct HitRun {
  SensorId sensor;
  Range<HitId> hits;
  LocalHitId place;  ///< Of the first.
};

struct FitPoint {
  const Measurement<float>* measurement;
  const Surroundings<float>* surroundings;
};

struct FitTask {
  const FitPoint* points;
  int middle;
  float inner_gap;
  const SeedState<float>* seed;
  Fit<float>* fit;
  FitDetails<float>* details;  ///< If they are wanted.
};

/// The rules that run a vector at a time, for one instruction set.
struct KernelTable {
  /// Lists where each run of equal ids starts, and returns their number. It may write a vector more than there are ids.
  std::size_t (*find_runs)(std::span<const std::uint32_t> ids, std::int32_t* starts);
  /// Fills the columns of hits.
  void (*locate_runs)(const LocateHits&, std::span<const HitRun>);
  void (*outline_seeds)(const OutlineSeeds&, Range<InputSeedId>);
  void (*describe_seeds)(const DescribeSeeds&, Range<Place>);
  /// Appends the pairs that make mini-doublets.
  void (*pair_hits)(const EventColumns&, ModuleId, Range<LocalHitId> anchors, std::vector<HitPair>& pairs);
  void (*prepare_linking)(const PrepareLinking&, Range<MiniDoubletId>);
  /// Appends the pairs that agree_in_azimuth(), for some of a module's mini-doublets.
  void (*cut_on_azimuth)(const LinkMiniDoublets&, ModuleId, Range<MiniDoubletId> inner,
                         std::vector<MiniDoubletPair>& pairs);
  void (*link_pairs)(const EventColumns&, const Cuts&, std::span<const MiniDoubletPair> pairs,
                     std::vector<SegmentRow>& segments);
  /// Keeps the pairs in which the second continues the first, with their costs. Returns how many there are.
  std::size_t (*keep_continuing)(const EventColumns&, std::span<SegmentPair> pairs);
  /// Keeps the inner parts that have a rough kink with the outer one. Returns how many there are.
  std::size_t (*keep_meeting)(const PairParts&, Place outer, std::span<Place> inner);
  /// For tasks that all have one shape, and all or none a seed, and all or none want details.
  void (*fit)(std::span<const FitTask> tasks, TrackShape, const EventColumns&);
};

const KernelTable& kernels_for(std::string_view instruction_set);

using FollowingKernel = void (*)(const FollowChains&, Range<Place>);

FollowingKernel following_kernel_for(std::string_view instruction_set);

}  // namespace driftline::lst::cpu
