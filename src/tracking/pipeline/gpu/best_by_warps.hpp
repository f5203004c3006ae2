#pragma once

// For an offer that searches, and is too dear to make twice. A warp makes it and leaves the best in a stash, at a place
// that differs from run to run. Once all are counted they move to their own.

#include "tracking/pipeline/gpu/best.hpp"
#include "tracking/pipeline/gpu/shortlist.hpp"

namespace driftline::tracking {

template <class T>
struct Stash {
  gpu::Span<T> items;
  gpu::Span<std::uint32_t> used;    ///< One count, which goes on beyond the room.
  gpu::Span<std::uint32_t> firsts;  ///< By source.
};

template <class Source, class Offer>
struct SearchByWarp {
  using Item = Offer::Item;
  using Shared = Shortlist<Offer>::Shared;

  Offer offer;
  Stash<Item> stash;
  gpu::Span<std::uint32_t> counts;  ///< Empty once they are known.

  DRIFTLINE_RULE void operator()(int source, Shared& shared) const {
    const int most = offer.most(Source{source});
    Shortlist<Offer> shortlist(offer, most, shared);
    offer(Source{source}, shortlist);
    if (shortlist.offered() == 0) return;
    const int kept = minimum(shortlist.offered(), most);
    const std::int64_t first = gpu::WholeWarp::agree_on([&] {
      if (!counts.empty()) {
        counts[source] = kept;
        if (shortlist.offered() > kept) gpu::atomic_add(*offer.pruned, shortlist.offered() - kept);
      }
      return stash.firsts[source] = gpu::atomic_add(stash.used[0], kept);
    });
    if (first + kept > stash.items.size()) return;
    if (shortlist.has_all()) {
      shortlist.write(stash.items.part(first, kept));
      return;
    }
    gpu::WholeWarp::once([&] {
      BestOnGpu<Offer> best{offer, stash.items.part(first, kept)};
      offer(Source{source}, best);
    });
  }
};

template <class T>
struct Unstash {
  Stash<T> stash;
  gpu::Stretches<T> list;
  gpu::Room room;

  DRIFTLINE_RULE void operator()(int source) const {
    if (!room.suffices(source)) return;
    const gpu::Span<T> own = list.of(source);
    for (int index = 0; index < own.size(); ++index) own[index] = stash.items[stash.firsts[source] + index];
  }
};

template <class Source, class Offer, class Item = Offer::Item>
gpu::Stretches<Item> best_by_warps(gpu::Pass& pass, const gpu::Count& sources, const Offer& offer) {
  const auto starts = pass.queue.zeros<std::uint32_t>(sources.bound + 1);
  const auto firsts = pass.queue.allocate<std::uint32_t>(sources.bound);
  const auto search_into = [&](int room, gpu::Span<std::uint32_t> counts) {
    const Stash<Item> stash{pass.queue.allocate<Item>(room), pass.queue.zeros<std::uint32_t>(1), firsts};
    pass.for_each_by_warp(sources, SearchByWarp<Source, Offer>{offer, stash, counts});
    return stash;
  };
  const std::optional<int> forecast = pass.forecast_room();
  Stash<Item> stash = search_into(forecast.value_or(0), starts);
  pass.queue.scan(starts);
  const gpu::Room room = pass.room_for(starts);
  if (!forecast) stash = search_into(room.count.bound, {});
  const gpu::Stretches<Item> list{pass.list<Item>(room.count), starts};
  pass.for_each(sources, Unstash<Item>{stash, list, room});
  return list;
}

}  // namespace driftline::tracking
