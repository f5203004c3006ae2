#include "tpc/stream/stretch_finder.hpp"

#include <algorithm>

#include "core/bisect.hpp"
#include "tpc/engine.hpp"

namespace driftline::tpc {

int StretchFinder::seen_until() const { return done_ == 0 ? 0 : done_ + engine_->stretch_margin(); }

int StretchFinder::needed_from() const { return done_ - engine_->stretch_margin(); }

int StretchFinder::needed_until() const {
  return bisect(done_, max_time_bin + 1, [&](int reached) { return !end_of_final(reached); });
}

std::optional<int> StretchFinder::end_of_final(int reached) const {
  constexpr int shortest_stretch = 96;  // Tuned: shorter ones would spend too much on their margins.
  const int end = engine_->end_of_final(reached);
  return end - done_ >= shortest_stretch ? std::optional(end) : std::nullopt;
}

template <class AnyCluster>
void StretchFinder::advance(BasicResult<AnyCluster>& result, const DigitView& digits, const PageView* pages,
                            std::optional<int> end, int latest_time) {
  const TimeRange times{done_, end.value_or(max_time_bin + 1)};
  engine_->find(result, {digits, pages, Stretch{times, noisy_}}, {.latest_time = latest_time});
  std::ranges::copy(result.noisy_pads, std::back_inserter(noisy_));
  done_ = times.end;
}

template void StretchFinder::advance(Result&, const DigitView&, const PageView*, std::optional<int>, int);
template void StretchFinder::advance(PackedResult&, const DigitView&, const PageView*, std::optional<int>, int);

}  // namespace driftline::tpc
