// Hits, runs and top charge of each pad, for the test for noisy pads.
#if defined(DRIFTLINE_TPC_CPU_ACTIVITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_ACTIVITY_INL
#undef DRIFTLINE_TPC_CPU_ACTIVITY_INL
#else
#define DRIFTLINE_TPC_CPU_ACTIVITY_INL
#endif

#include "tpc/cpu/batch-inl.hpp"
#include "tpc/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

HWY_FLATTEN inline void watch_pads(ImageView image, int lines, int pads, ActivityColumns out) {
  for (int pad = 0; pad < pads; pad += Shorts::count) {
    Shorts hits = 0;
    Shorts first_run = 0;
    Shorts run = 0;
    Shorts longest_run = 0;
    Shorts top_charge = 0;
    Shorts seen = 0;
    const ImageCell* cell = image.cells + line_gap + pad;
    for (int line = 0; line < lines; ++line, cell += image.stride) {
      const Shorts charge = charge_in(same_bits<Shorts>(Lanes<ImageCell>::load(cell)));
      const auto hit = charge > 0;
      seen = seen + 1;
      hits = where(hit, hits + 1, hits);
      run = where(hit, run + 1, 0);
      first_run = where(run == seen, run, first_run);
      longest_run = maximum(longest_run, run);
      top_charge = maximum(top_charge, charge);
    }
    hits.store(out.hits + pad);
    first_run.store(out.first_run + pad);
    run.store(out.last_run + pad);
    longest_run.store(out.longest_run + pad);
    top_charge.store(out.top_charge + pad);
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
