#pragma once

#include "core/passing.hpp"
#include "tracking/follow/crossed_modules.hpp"

namespace driftline::tracking {

/// For one track, whose team's threads hold a module each.
template <Team L>
class CrossedModules<L> {
  using Set = L::Set;
  using Threads = L::Threads;
  using Crossed = CrossedModule<float>;

 public:
  DRIFTLINE_RULE void restart(Set lanes) {
    if (!lanes) return;
    taken_ = Crossed::before_all();
    next_ = count_ = 0;
    overflowed_ = false;
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_untaken(const Crossed& module) const { return taken_.precedes(module); }

  /// It is untaken, and none has been taken since the list was empty.
  DRIFTLINE_RULE void add(const Crossed& module) {
    const int place = Threads::count(
        Threads::ballot([&](int thread) { return thread < count_ && modules_[thread].precedes(module); }));
    const auto earlier = Threads::gather(modules_, [](int thread) { return maximum(thread - 1, 0); });
    Threads::in_each_lane([&](int thread) {
      if (thread >= place) modules_[thread] = thread == place ? module : earlier[thread];
    });
    overflowed_ = count_ == Threads::width();
    count_ += overflowed_ ? 0 : 1;
  }

  [[nodiscard]] DRIFTLINE_RULE Set lanes_with_more() const { return L::set_of(next_ < count_); }
  [[nodiscard]] DRIFTLINE_RULE Set lanes_not_through() const { return L::set_of(next_ < count_ || overflowed_); }

  /// Calls work(thread, module) side by side for those that are still to be taken.
  template <class Work>
  DRIFTLINE_RULE void for_each_left(const Work& work) const {
    Threads::in_each_lane([&](int thread) {
      if (thread >= next_ && thread < count_) work(thread, ModuleId{truncate_to_int(modules_[thread].module)});
    });
  }

  struct Next {
    int thread;
    ModuleId module;
  };
  DRIFTLINE_RULE Next take_next() {
    taken_ = Threads::broadcast(modules_, next_);
    return {next_++, {truncate_to_int(taken_.module)}};
  }

  DRIFTLINE_RULE Set take_unfinished() {
    if (!overflowed_ || next_ < count_) return {};
    next_ = count_ = 0;
    overflowed_ = false;
    return Set::first(1);
  }

 private:
  Threads::template Own<Crossed> modules_;
  Crossed taken_{};  ///< The last.
  int next_ = 0;
  int count_ = 0;
  bool overflowed_ = false;
};

}  // namespace driftline::tracking
