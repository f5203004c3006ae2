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
  std::vector<Range<MiniDoubletId>> outer;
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
    outer.clear();
    for (const Range<ModuleId>& modules : event.successors[module]) outer.push_back(event.mini_doublets_in[modules]);
    const Range<MiniDoubletId> inner = next_stretch(mini_doublets, event.mini_doublets_in[module].stop);
    kernels.preselect(offer, *cuts, inner, outer, pairs);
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

void find_sensors(const FindSensors& work, Range<HitId> hits) {
  const EventColumns& event = work.event;
  const std::span<const std::uint32_t> ids = event.sensor_ids[hits];
  const std::span<SensorId> sensors = event.sensor_of[hits];
  std::vector<std::uint32_t> run_starts(ids.size() + 1);
  std::size_t runs = 1;
  for (std::uint32_t hit = 1; hit < ids.size(); ++hit) {
    run_starts[runs] = hit;
    runs += ids[hit] != ids[hit - 1] ? 1 : 0;
  }
  std::vector<SensorId> of_run(runs);
  for (std::size_t run = 0; run < runs; ++run) {
    of_run[run] = {event.sensors.find(ids[run_starts[run]])};
    if (!of_run[run].exists()) work.refusal.raise();
  }
  sensors[0] = of_run[0];
  for (std::size_t hit = 1, run = 0; hit < ids.size(); ++hit) {
    run += ids[hit] != ids[hit - 1] ? 1 : 0;
    sensors[hit] = of_run[run];
  }
}

void locate_hits(const LocateHits& given, Range<LocalHitId> hits) {
  const LocateHits work = given;  // These copies are known not to change with any store.
  while (hits.size() > 0) {
    const SensorId sensor = work.event.sensor_of[work.event.input_hit[hits.first]];
    const ModuleFrame frame = work.event.frames[module_of(sensor)];
    work.check_size_of(sensor);
    for (const LocalHitId hit : work.event.hits_in[sensor]) work.locate(hit, sensor, frame);
    hits.first = work.event.hits_in[sensor].stop;
  }
}

}  // namespace driftline::lst::cpu
