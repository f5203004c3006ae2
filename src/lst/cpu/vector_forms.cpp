#include "lst/cpu/vector_forms.hpp"

#include <utility>

#include "core/buffer.hpp"

namespace driftline::lst::cpu {
namespace {

/// The first few of `sources` that lie before `limit`: so few that a crowded module's pairs are pruned before they
/// fill the memory.
template <class Id>
Range<Id> next_stretch(Range<Id> sources, Id limit) {
  constexpr int longest = 64;
  return {sources.first, {std::min({sources.first.value + longest, sources.stop.value, limit.value})}};
}

}  // namespace

void offer_each(const KernelTable& kernels, const PairHits& offer, Range<LocalHitId> hits, BestOnCpu<PairHits>& best) {
  const EventColumns& event = offer.event;
  for (ModuleId module = module_of(offer.sensor_of(hits.first)); hits.size() > 0;) {
    const Range<LocalHitId> partners = event.hits_in[partners_of(module)];
    if (hits.first < partners.first && partners.size() > 0) {
      const Range<LocalHitId> anchors = next_stretch(hits, partners.first);
      kernels.pair_hits(event, module, anchors, best.items);
      best.prune();
      hits.first = anchors.stop;
    } else {
      hits.first = partners.stop;
      ++module;
    }
  }
}

void offer_each(const KernelTable& kernels, const LinkMiniDoublets& offer, Range<MiniDoubletId> mini_doublets,
                BestOnCpu<LinkMiniDoublets>& best) {
  constexpr std::size_t batch_size = 512;
  const EventColumns& event = offer.event;
  std::vector<MiniDoubletPair> pairs;
  const Cuts* cuts = &event.cuts;
  const auto link_pairs = [&] {
    kernels.link_pairs(event, *cuts, pairs, best.items);
    best.prune();
    pairs.clear();
  };
  while (mini_doublets.size() > 0) {
    const ModuleId module = event.mini_doublets[mini_doublets.first].module;
    if (cuts != &event.cuts_from(module) || pairs.size() >= batch_size) link_pairs();
    cuts = &event.cuts_from(module);
    const Range<MiniDoubletId> inner = next_stretch(mini_doublets, event.mini_doublets_in[module].stop);
    kernels.cut_on_azimuth(offer, module, inner, pairs);
    mini_doublets.first = inner.stop;
  }
  link_pairs();
}

void offer_each(const KernelTable& kernels, const JoinSegments& offer, Range<SegmentId> segments,
                BestOnCpu<JoinSegments>& best) {
  constexpr std::size_t batch_size = 1024;
  const EventColumns& event = offer.event;
  Buffer<SegmentPair> untested;
  untested.reserve(2 * batch_size);
  std::size_t count = 0;
  for (const SegmentId inner : segments) {
    const Range<SegmentId> next = event.segments_from[event.segments[inner].to];
    const std::span room(untested.reserve(count + next.size(), count), count + next.size());
    for (const SegmentId outer : next) room[count++] = {inner, outer};
    if (count < batch_size && inner + 1 < segments.stop) continue;
    const std::size_t kept = kernels.keep_continuing(event, {untested.data(), std::exchange(count, 0)});
    best.items.insert(best.items.end(), untested.data(), untested.data() + kept);
    best.prune();
  }
}

void offer_each(const KernelTable& kernels, const PairParts& offer, Range<Place> parts, BestOnCpu<PairParts>& best) {
  std::vector<Place> near;
  for (const Place outer : parts) {
    near.clear();
    offer.search_inner_parts(outer, near, [](Place inner, std::vector<Place>& list) { list.push_back(inner); });
    if (near.empty()) continue;
    near.resize(kernels.keep_meeting(offer, outer, near));
    std::ranges::sort(near, {}, &Place::value);
    for (const Place inner : near) offer.try_pair(outer, inner, best);
    best.prune();
  }
}

}  // namespace driftline::lst::cpu
