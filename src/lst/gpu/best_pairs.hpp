#pragma once

#include "lst/gpu/work.hpp"

namespace driftline::lst::on_gpu {

/// Keeps as many pairs of least cost as it has room for, by inner and then outer. The earlier of those wins a tie.
class BestPairs {
 public:
  DRIFTLINE_RULE BestPairs(Span<Pair> room, int most) : room_(room), most_(most) {}

  /// For a source that may keep fewer than the others.
  DRIFTLINE_RULE void limit_to(int most) { most_ = most; }

  DRIFTLINE_RULE void add(const Pair& pair) {
    int place = offered_++;
    if (room_.empty()) return;
    if (place >= room_.size()) {
      place = 0;
      for (int other = 1; other < room_.size(); ++other) place = room_[other].cost >= room_[place].cost ? other : place;
      if (pair.cost != room_[place].cost ? pair.cost > room_[place].cost : precedes(room_[place], pair)) return;
      for (; place + 1 < room_.size(); ++place) room_[place] = room_[place + 1];
    }
    for (; place > 0 && precedes(pair, room_[place - 1]); --place) room_[place] = room_[place - 1];
    room_[place] = pair;
  }

  [[nodiscard]] DRIFTLINE_RULE int kept() const { return minimum(offered_, most_); }
  [[nodiscard]] DRIFTLINE_RULE int pruned() const { return offered_ - kept(); }

 private:
  DRIFTLINE_RULE static bool precedes(const Pair& a, const Pair& b) {
    return a.inner != b.inner ? a.inner < b.inner : a.outer < b.outer;
  }

  Span<Pair> room_;
  int most_;
  int offered_ = 0;
};

template <class Offer>
struct KeepBest {
  Offer offer;
  int most;
  Span<Tally> tally;
  std::size_t Pruned::* pruned;

  DRIFTLINE_RULE void operator()(int source, Sink<Pair>& sink) const {
    BestPairs best(sink.room, most);
    offer(source, best);
    sink.count = best.kept();
    if (sink.room.empty() && best.pruned() > 0) gpu::atomic_add(tally[0].pruned.*pruned, best.pruned());
  }
};

/// For each source, the `most` best of what offer(source, BestPairs&) adds.
template <class Offer>
Stretches<Pair> best_pairs(Work& work, const Count& sources, int most, std::size_t Pruned::* pruned,
                           const Offer& offer) {
  return gpu::collect<Pair>(work.pass, sources, KeepBest<Offer>{offer, most, work.tally, pruned});
}

}  // namespace driftline::lst::on_gpu
