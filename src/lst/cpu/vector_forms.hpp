#pragma once

// Quicker forms of the functors that take most of the time. Any other offer goes one by one.

#include "lst/cpu/kernel_table.hpp"
#include "lst/stages/hits.hpp"
#include "tracking/pipeline/cpu/best.hpp"

namespace driftline::lst::cpu {

void offer_each(const KernelTable& kernels, const PairHits& offer, Range<LocalHitId> hits, BestOnCpu<PairHits>& best);
void offer_each(const KernelTable& kernels, const LinkMiniDoublets& offer, Range<MiniDoubletId> mini_doublets,
                BestOnCpu<LinkMiniDoublets>& best);
void offer_each(const KernelTable& kernels, const JoinSegments& offer, Range<SegmentId> segments,
                BestOnCpu<JoinSegments>& best);

template <class Offer, class Source>
void offer_each(const KernelTable& /*kernels*/, const Offer& offer, Range<Source> sources, BestOnCpu<Offer>& best) {
  offer_one_by_one(offer, sources, best);
}

/// A sensor's hits usually follow each other, and then one look-up serves them all.
void find_sensors(const FindSensors& work, Range<HitId> hits);
/// A sensor at a time, so the hits must be whole sensors'.
void locate_hits(const LocateHits& given, Range<LocalHitId> hits);

}  // namespace driftline::lst::cpu
