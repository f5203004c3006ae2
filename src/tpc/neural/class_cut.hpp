#pragma once

// A classifier with several outputs is taken for one with a single output: the odds of its best kind of cluster
// against none. At a threshold of a half, the largest output then decides, as in O2.

#include "core/scalar_lane.hpp"

namespace driftline::tpc {

/// class_threshold, in the classifier's own terms.
struct ClassCut {
  bool logits = true;
  float level = 0;  ///< The least log odds for logits. Else the least single output, or the least odds of several.

  /// `top` is the largest output after the first, which is `none`.
  template <class F>
  [[nodiscard]] DRIFTLINE_RULE auto keeps(const F& top, const F& none) const {
    return logits ? top - none > level : top > none * level;
  }
};

/// Log odds if the outputs are logits, and else a probability.
template <class Outputs>
DRIFTLINE_RULE auto class_score(const Outputs& outputs, int count, const ClassCut& cut) {
  if (count == 1) return outputs[0];
  auto top = outputs[1];
  for (int index = 2; index < count; ++index) top = maximum(top, outputs[index]);
  return cut.logits ? top - outputs[0] : top / (top + outputs[0]);
}

}  // namespace driftline::tpc
