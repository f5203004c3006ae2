#pragma once

// Quicker forms of the functors that take most of the time. Any other offer goes one by one.

#include "lst/cpu/kernel_table.hpp"
#include "tracking/pipeline/cpu/best.hpp"

namespace driftline::lst::cpu {

void offer_each(const KernelTable& kernels, const PairHits& offer, Range<LocalHitId> hits, BestOnCpu<PairHits>& best);
void offer_each(const KernelTable& kernels, const LinkMiniDoublets& offer, Range<MiniDoubletId> mini_doublets,
                BestOnCpu<LinkMiniDoublets>& best);
void offer_each(const KernelTable& kernels, const JoinSegments& offer, Range<SegmentId> segments,
                BestOnCpu<JoinSegments>& best);
void offer_each(const KernelTable& kernels, const PairParts& offer, Range<Place> parts, BestOnCpu<PairParts>& best);

template <class Offer, class Source>
void offer_each(const KernelTable& /*kernels*/, const Offer& offer, Range<Source> sources, BestOnCpu<Offer>& best) {
  offer_one_by_one(offer, sources, best);
}

}  // namespace driftline::lst::cpu
