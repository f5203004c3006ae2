// From a row's digits to its peaks, through ever shorter lists.
#if defined(DRIFTLINE_TPC_CPU_PEAKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_PEAKS_INL
#undef DRIFTLINE_TPC_CPU_PEAKS_INL
#else
#define DRIFTLINE_TPC_CPU_PEAKS_INL
#endif

#include "tpc/cpu/batch-inl.hpp"
#include "tpc/cpu/kernels.hpp"
#include "tpc/rules/peak.hpp"
#include "tpc/rules/sharing.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// In a sorted list the neighbours on other pads are the words before and after, so this needs no image.
HWY_FLATTEN inline std::optional<std::span<Word>> find_ridges(std::span<Word> digits, const Thresholds& settings,
                                                              Word* out) {
  const Thresholds thresholds = settings;
  pad_list(digits);
  Word* end = out;
  for (std::size_t i = 0; i < digits.size(); i += Words::count) {
    const Words word = Words::load(&digits[i]);
    const auto own = same_bits<Ints>(word);
    const auto before = same_bits<Ints>(Words::load(&digits[i] - 1));
    const auto after = same_bits<Ints>(Words::load(&digits[i] + 1));
    const Ints index = bits_above(own, payload_bits);
    const Ints step_before = index - bits_above(before, payload_bits);
    if (any(step_before <= 0 && Ints::first(std::min(digits.size() - i, Ints::count)))) return std::nullopt;
    const Ints lower_pad = where(step_before == 1, before & max_charge, 0);
    const Ints higher_pad = where(bits_above(after, payload_bits) - index == 1, after & max_charge, 0);
    end = word.append(tops_own_time_bin(lower_pad, own & max_charge, higher_pad, thresholds), end);
  }
  return std::span(out, end);
}

HWY_FLATTEN inline std::span<Word> find_candidates(std::span<Word> ridges, ImageView image, Word* out) {
  pad_list(ridges);
  Word* end = out;
  for (std::size_t first = 0; first < ridges.size(); first += Batch::size) {
    const Batch batch(ridges, first);
    const auto earlier = batch.line(image.cells - image.stride - 1);
    const auto later = batch.line(image.cells + image.stride - 1);
    Neighbourhood<Shorts, 1, 1> charge;
    charge(0, 0) = batch.payloads();
    DRIFTLINE_UNROLL
    for (int dp = -1; dp <= 1; ++dp) {
      charge(dp, -1) = charge_in(earlier[dp + 1]);
      charge(dp, 1) = charge_in(later[dp + 1]);
    }
    const auto is_candidate = tops_adjacent_time_bins(charge);
    end = batch.words(0).append(widen(is_candidate, 0), end);
    end = batch.words(1).append(widen(is_candidate, 1), end);
  }
  return {out, end};
}

template <class Charges>
HWY_INLINE Shorts lit_cells(const Charges& charge, const Thresholds& thresholds) {
  Shorts bits = 0;
  DRIFTLINE_UNROLL
  for (int cell = 0; cell < 9; ++cell) {
    if (cell != 4) bits = where(is_lit(charge(cell % 3 - 1, cell / 3 - 1), thresholds), bits | 1 << cell, bits);
  }
  return bits;
}

HWY_INLINE Words as_peaks(const Batch& batch, const Shorts& lit, int half) {
  return (batch.words(half) & ~payload_mask) | same_bits<Words>(widen(lit, half));
}

HWY_FLATTEN inline std::span<Word> keep_all(std::span<Word> candidates, ImageView image, const Thresholds& settings,
                                            Word* out) {
  const Thresholds thresholds = settings;
  pad_list(candidates);
  for (std::size_t first = 0; first < candidates.size(); first += Batch::size) {
    const Batch batch(candidates, first);
    Neighbourhood<Shorts, 1, 1> charge;
    DRIFTLINE_UNROLL
    for (int dt = -1; dt <= 1; ++dt) {
      const auto cells = batch.line(image.cells + std::ptrdiff_t{dt} * image.stride - 1);
      DRIFTLINE_UNROLL
      for (int dp = -1; dp <= 1; ++dp) charge(dp, dt) = charge_in(cells[dp + 1]);
    }
    const Shorts lit = lit_cells(charge, thresholds);
    as_peaks(batch, lit, 0).store(out + first);
    as_peaks(batch, lit, 1).store(out + first + Words::count);
  }
  return {out, candidates.size()};
}

HWY_FLATTEN inline std::span<Word> suppress_noise(std::span<Word> candidates, ImageView image,
                                                  const Thresholds& settings, Word* out) {
  const Thresholds thresholds = settings;
  pad_list(candidates);
  Word* end = out;
  for (std::size_t first = 0; first < candidates.size(); first += Batch::size) {
    const Batch batch(candidates, first);
    Neighbourhood<Shorts, 2, 3> charge;
    Neighbourhood<Shorts, 2, 3> candidate_charge;
    DRIFTLINE_UNROLL
    for (int dt = -3; dt <= 3; ++dt) {
      const auto cells = batch.line(image.cells + std::ptrdiff_t{dt} * image.stride - 2);
      DRIFTLINE_UNROLL
      for (int dp = -2; dp <= 2; ++dp) {
        charge(dp, dt) = charge_in(cells[dp + 2]);
        candidate_charge(dp, dt) = where(has_bit(cells[dp + 2], candidate_mark), charge(dp, dt), 0);
      }
    }
    const auto is_peak = batch.in_list() && !is_noise(charge, candidate_charge, thresholds);
    const Shorts lit = lit_cells(charge, thresholds);
    DRIFTLINE_UNROLL
    for (int half = 0; half < 2; ++half) end = as_peaks(batch, lit, half).append(widen(is_peak, half), end);
  }
  return {out, end};
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
