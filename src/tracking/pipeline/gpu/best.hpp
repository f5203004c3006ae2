#pragma once

#include "gpu/collect.hpp"
#include "tracking/pipeline/runner.hpp"

namespace driftline::tracking {

/// Keeps as many of one source's offers as it has room for. While they are counted it has none.
template <class Offer>
struct BestOnGpu {
  using Item = Offer::Item;

  const Offer& offer;
  gpu::Span<Item> room;
  int offered = 0;

  DRIFTLINE_RULE void add(const Item& item) {
    int place = offered++;
    if (room.empty()) return;
    if (place >= room.size()) {
      place = 0;
      for (int other = 1; other < room.size(); ++other)
        place = offer.is_better(room[place], room[other]) ? other : place;
      if (!offer.is_better(item, room[place])) return;
      for (; place + 1 < room.size(); ++place) room[place] = room[place + 1];
    }
    for (; place > 0 && item.to < room[place - 1].to; --place) room[place] = room[place - 1];
    room[place] = item;
  }
};

template <class Source, class Offer>
struct KeepBest {
  Offer offer;

  DRIFTLINE_RULE void operator()(int source, gpu::Sink<typename Offer::Item>& sink) const {
    BestOnGpu<Offer> best{offer, sink.room};
    offer(Source{source}, best);
    sink.count = best.offered > 1 ? minimum(best.offered, offer.most(Source{source})) : best.offered;
    if (sink.room.empty() && best.offered > sink.count) gpu::atomic_add(*offer.pruned, best.offered - sink.count);
  }
};

}  // namespace driftline::tracking
