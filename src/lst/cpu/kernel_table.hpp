#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driftline/lst/objects.hpp"
#include "lst/rules/fit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/rules/preselection.hpp"

namespace driftline::lst {

/// The objects from `first` up to `end`.
struct Range {
  std::int32_t first;
  std::int32_t end;

  [[nodiscard]] DRIFTLINE_RULE std::int32_t size() const { return end - first; }
};

/// Hits in their sensors' own axes, grouped by sensor.
struct LocalHits {
  /// Each column has this many entries more than there are hits, so that kernels can read whole vectors.
  static constexpr std::size_t slack = 16;

  std::vector<float> across;
  std::vector<float> along;
  std::vector<std::int32_t> index;  ///< In the event.
};

/// Two objects that may belong together.
struct Pair {
  std::int32_t inner;
  std::int32_t outer;
  float cost;  ///< The worst go first in a dense core.
};

struct FitTask {
  const std::int32_t* measurements;
  std::int32_t middle;  ///< One of them, well away from the first and the last.
  std::int32_t seed;
  Fit<float>* fit;
};

/// How the rules are run over the data. Every form appends the same results in the same order.
struct KernelTable {
  /// Whether searches try every pair instead of using an index.
  bool exhaustive;
  /// Appends the pairs of places in `hits` that make mini-doublets.
  void (*pair_hits)(const ModuleFrame&, const LocalHits& hits, Range anchors, Range partners, const Cuts&,
                    std::vector<Pair>& pairs);
  void (*sketch)(std::span<const Measurement<float>> measurements, const Cuts&,
                 std::span<Preselection<float>> sketches);
  /// Appends the pairs of one from `inner` and one from `outer` that may link.
  void (*pair_sketches)(std::span<const Preselection<float>> sketches, Range inner, std::span<const Range> outer,
                        const Cuts&, std::vector<Pair>& pairs);
  void (*link_measurements)(std::span<const Measurement<float>> measurements, std::span<const Pair> pairs, const Cuts&,
                            std::vector<Segment>& segments);
  /// Keeps the pairs of segments in which the second continues the first, with their costs. Returns how many there are.
  std::size_t (*keep_continuing)(std::span<const Segment> segments, std::span<Pair> pairs, const Cuts&);
  /// For tasks that all have `length` measurements, and all or none a seed.
  void (*fit)(std::span<const FitTask> tasks, int length, std::span<const Measurement<float>> measurements,
              std::span<const SeedState<float>> seeds, const Cuts&);
};

const KernelTable& reference_form();

namespace cpu {
const KernelTable& form_for(std::string_view instruction_set);
}

}  // namespace driftline::lst
