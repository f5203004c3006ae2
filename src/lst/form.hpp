#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driftline/lst/objects.hpp"
#include "lst/rules/fit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/rules/sketch.hpp"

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
  const std::int32_t* sites;
  std::int32_t middle;  ///< One of them, well away from the first and the last.
  std::int32_t seed;
  Fit<float>* fit;
};

/// How the rules are run over the data. Every form appends the same results in the same order.
struct Form {
  /// Whether searches try every pair instead of using an index.
  bool exhaustive;
  /// Appends the pairs of places in `hits` that make mini-doublets.
  void (*pair_hits)(const ModuleFrame&, const LocalHits& hits, Range anchors, Range partners, const Windows&,
                    std::vector<Pair>& pairs);
  void (*sketch)(std::span<const Site<float>> sites, const Windows&, std::span<Sketch<float>> sketches);
  /// Appends the pairs of one from `inner` and one from `outer` that may link.
  void (*pair_sketches)(std::span<const Sketch<float>> sketches, Range inner, std::span<const Range> outer,
                        const Windows&, std::vector<Pair>& pairs);
  void (*link_sites)(std::span<const Site<float>> sites, std::span<const Pair> pairs, const Windows&,
                     std::vector<Segment>& segments);
  /// Keeps the pairs of segments in which the second continues the first, with their costs. Returns how many there are.
  std::size_t (*keep_continuing)(std::span<const Segment> segments, std::span<Pair> pairs, const Windows&);
  /// For tasks that all have `length` sites, and all or none a seed.
  void (*fit)(std::span<const FitTask> tasks, int length, std::span<const Site<float>> sites,
              std::span<const SeedState<float>> seeds, const Windows&);
};

const Form& reference_form();

namespace cpu {
const Form& form_for(std::string_view instruction_set);
}

}  // namespace driftline::lst
