#pragma once

#include <cfloat>

#include "tracking/detector/module_index.hpp"

namespace driftline::tracking {

/// Its number is exact as a float.
template <class F>
struct CrossedModule {
  F path;
  F module;

  DRIFTLINE_RULE static CrossedModule before_all() { return {F(-FLT_MAX), F(-1.0F)}; }
  [[nodiscard]] DRIFTLINE_RULE MaskOf<F> precedes(const CrossedModule& other) const {
    return path < other.path || (path == other.path && module < other.module);
  }
};

/// The next few modules that each lane's track crosses in one layer, in the order in which it meets them.
template <class L>
class CrossedModules {
  using F = L::F;
  using Set = L::Set;
  using Crossed = CrossedModule<F>;

 public:
  /// For a new layer.
  DRIFTLINE_RULE void restart(Set lanes) {
    L::assign(lanes, taken_, Crossed::before_all());
    DRIFTLINE_UNROLL
    for (Crossed& own : modules_) L::assign(lanes, own, none());
    overflowed_ = overflowed_ - lanes;
  }

  /// Unless it has been taken already.
  DRIFTLINE_RULE void add(Set lanes, const F& path, const F& module) {
    Crossed moving = none();
    L::assign(lanes & L::set_of(taken_.precedes({path, module})), moving, {path, module});
    DRIFTLINE_UNROLL
    for (Crossed& own : modules_) {
      const Set is_earlier = L::set_of(moving.precedes(own));
      const Crossed displaced = own;
      L::assign(is_earlier, own, moving);
      L::assign(is_earlier, moving, displaced);
    }
    overflowed_ = overflowed_ | L::set_of(moving.module >= 0.0F);
  }

  [[nodiscard]] DRIFTLINE_RULE Set lanes_with_more() const { return L::set_of(modules_[0].module >= 0.0F); }
  [[nodiscard]] DRIFTLINE_RULE Set lanes_not_through() const { return lanes_with_more() | overflowed_; }

  /// Of those lanes, which have more. Any other gets some module.
  DRIFTLINE_RULE L::template Each<ModuleId> take_next(Set lanes) {
    const auto numbers = L::each(modules_[0].module);
    typename L::template Each<ModuleId> next;
    for (int lane = 0; lane < L::count; ++lane) next[lane] = {maximum(truncate_to_int(numbers[lane]), 0)};
    L::assign(lanes, taken_, modules_[0]);
    DRIFTLINE_UNROLL
    for (int index = 0; index + 1 < at_a_time; ++index) L::assign(lanes, modules_[index], modules_[index + 1]);
    L::assign(lanes, modules_[at_a_time - 1], none());
    return next;
  }

  /// The lanes that have run out and had no room for all. Their modules must be added again.
  DRIFTLINE_RULE Set take_unfinished() {
    const Set unfinished = overflowed_ - lanes_with_more();
    overflowed_ = overflowed_ - unfinished;
    return unfinished;
  }

 private:
  static constexpr int at_a_time = 6;  // Tuned: more are so rare that they are simply sought again.

  DRIFTLINE_RULE static Crossed none() { return {F(FLT_MAX), F(-1.0F)}; }

  Crossed modules_[at_a_time]{};
  Crossed taken_{};  ///< The last.
  Set overflowed_;
};

}  // namespace driftline::tracking
