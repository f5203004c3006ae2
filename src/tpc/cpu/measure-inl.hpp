// From peaks and their claims to the fields of clusters.
#if defined(DRIFTLINE_TPC_CPU_MEASURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_MEASURE_INL
#undef DRIFTLINE_TPC_CPU_MEASURE_INL
#else
#define DRIFTLINE_TPC_CPU_MEASURE_INL
#endif

#include "tpc/cpu/batch-inl.hpp"
#include "tpc/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// The charge of an outer cell that is near is left meaningless.
HWY_INLINE Neighbourhood<SharedCell<Shorts>, 2, 2> gather_shared(const Batch& batch, const ImageView& image) {
  Neighbourhood<SharedCell<Shorts>, 2, 2> shared;
  DRIFTLINE_UNROLL
  for (int dt = -2; dt <= 2; ++dt) {
    const std::ptrdiff_t corner = std::ptrdiff_t{dt} * image.stride - 2;
    const auto cells = batch.line(image.cells + corner);
    const auto claim_pairs = batch.line(image.claims + corner);
    DRIFTLINE_UNROLL
    for (int dp = -2; dp <= 2; ++dp) {
      const Shorts cell = cells[dp + 2];
      const Shorts claims = bits_above(claim_pairs[(dp + 2) / 2], dp % 2 == 0 ? 0 : 8);
      const Shorts near_peaks = bits_above(claims, near_claim_shift) & far_claim_mask;
      // An inner cell is always near, and an outer one that is near is no member, so the sharers need no test.
      const Shorts sharers = is_outer(dp, dt) ? claims & far_claim_mask : near_peaks;
      shared(dp, dt) = share(charge_in(cell), cell != 0, near_peaks, sharers);
    }
  }
  return shared;
}

HWY_INLINE Members<Ints> widened(const Members<Shorts>& members, int half) {
  Members<Ints> wide;
  DRIFTLINE_UNROLL
  for (int cell = 0; cell < 25; ++cell) {
    wide.charge.cells[cell / 5][cell % 5] = widen(members.charge.cells[cell / 5][cell % 5], half);
  }
  wide.split_in_pad = widen(members.split_in_pad, half);
  wide.split_in_time = widen(members.split_in_time, half);
  return wide;
}

HWY_FLATTEN inline std::size_t measure_peaks(std::span<Word> peaks, const MeasureTask& given, MeasuredColumns out) {
  const MeasureTask task = given;
  const float lines_per_cell = 1 / static_cast<float>(task.image.stride);
  pad_list(peaks);
  std::size_t accepted_count = 0;
  for (std::size_t first = 0; first < peaks.size(); first += Batch::size) {
    const Batch batch(peaks, first);
    const Members<Shorts> members = members_of(gather_shared(batch, task.image), task.thresholds);
    DRIFTLINE_UNROLL
    for (int half = 0; half < 2; ++half) {
      // No pad lies on a multiple of the stride, thanks to the gap, so the reciprocal's rounding cannot matter.
      const Ints line = truncate_to_int(to_float(batch.indices(half)) * lines_per_cell);
      const Ints pad = batch.indices(half) - line * task.image.stride - line_gap;
      const auto cluster = measure(widened(members, half), pad, line + task.first_line_time, task.row, task.thresholds);

      const std::size_t entry = first + half * Ints::count;
      const auto accepted = cluster.accepted && widen(batch.in_list(), half);
      const Ints time = (cluster.time_bin - task.key_origin) * position_steps + cluster.time_step;
      const Ints key = time << MeasuredColumns::key_index_bits | Ints::counting_from(static_cast<int>(entry));
      where(accepted, same_bits<Words>(key), MeasuredColumns::rejected).store(out.keys + entry);
      cluster.pad_packed.store(out.pads + entry);
      (cluster.q_tot << 16 | cluster.q_max).store(out.charges + entry);
      (cluster.flags << 16 | cluster.sigma_pad_packed << 8 | cluster.sigma_time_packed).store(out.shapes + entry);
      accepted_count += count_true(accepted);
    }
  }
  return accepted_count;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
