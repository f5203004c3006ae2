#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driftline/lst/objects.hpp"
#include "lst/rules/fit.hpp"

namespace driftline::lst {

/// The objects from `first` up to `end`.
struct Range {
  std::int32_t first;
  std::int32_t end;
};

/// How the rules are run over the data. Every form appends the same results in the same order.
struct Form {
  /// Whether searches try every pair instead of using an order or an index.
  bool exhaustive;
  /// Links each site of `inner` to each of `outer`.
  void (*link_sites)(std::span<const Site<float>> sites, Range inner, std::span<const std::int32_t> outer, const Windows&, std::vector<Segment>& segments);
  /// Keeps the pairs of segments in which the second continues the first. Returns how many there are.
  std::size_t (*keep_continuing)(std::span<const Segment> segments, std::span<std::array<std::int32_t, 2>> pairs, const Windows&);
  /// For chains that have one length, and all or none a seed.
  void (*fit_chains)(std::span<Chain> chains, std::span<const Site<float>> sites, std::span<const SeedState<float>> seeds, const Windows&);
};

const Form& reference_form();

namespace cpu {
const Form& form_for(std::string_view instruction_set);
}

}  // namespace driftline::lst
