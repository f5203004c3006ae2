// A ridge is a digit that tops its own time bin. Only those are compared with the lines before and after them.
#if defined(DRIFTLINE_TPC_CPU_CANDIDATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_CANDIDATES_INL
#undef DRIFTLINE_TPC_CPU_CANDIDATES_INL
#else
#define DRIFTLINE_TPC_CPU_CANDIDATES_INL
#endif

#include "tpc/cpu/digit_reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// From the list alone, where a neighbour in the line is one in the list. False unless its cells strictly rise.
HWY_INLINE bool find_ridges_in_list(CellList& digits, const Thresholds& thresholds, CellList& ridges) {
  Thresholds of_cells = thresholds;
  of_cells.peak = std::min(thresholds.peak, max_charge) << mark_bits | digit_mark;
  const std::int32_t* cells = digits.cells();
  const std::int32_t* values = digits.values();
  std::int32_t* const out = ridges.cells();
  const std::ptrdiff_t to_values = ridges.values() - out;
  std::int32_t* end = out;
  Ints::Mask falls = Ints::first(0);
  for (int first = 0, size = digits.size; first < size; first += Ints::count) {
    const Ints cell = Ints::load(cells + first);
    const Ints value = Ints::load(values + first);
    const Ints step = cell - Ints::load(cells + first - 1);
    falls = falls || (step <= 0 && cell != LineLayout::nowhere);
    const Ints lower = where(step == 1, Ints::load(values + first - 1), 0);
    const Ints higher = where(Ints::load(cells + first + 1) - cell == 1, Ints::load(values + first + 1), 0);
    const auto is_ridge = tops_own_time_bin(lower, value, higher, of_cells);
    value.append(is_ridge, end + to_values);
    end = cell.append(is_ridge, end);
  }
  ridges.size = static_cast<int>(end - out);
  return !any(falls);
}

/// For digits in any order, once they are drawn.
HWY_INLINE void find_ridges_in_line(CellList& digits, const LineCell* line, const Thresholds& thresholds,
                                    CellList& ridges) {
  std::int32_t* const out = ridges.cells();
  const std::ptrdiff_t to_values = ridges.values() - out;
  std::int32_t* end = out;
  for (int first = 0, size = digits.size; first < size; first += Batch::size) {
    const Batch batch(digits.cells() + first, size - first);
    const auto around = batch.line(line - 1);
    const Shorts own = where(
        tops_own_time_bin(charge_in(around[0]), charge_in(around[1]), charge_in(around[2]), thresholds), around[1], 0);
    DRIFTLINE_UNROLL
    for (const int half : {0, 1}) {
      const Ints value = half_of(own, half);
      value.append(value != 0, end + to_values);
      end = batch.cells(half).append(value != 0, end);
    }
  }
  ridges.size = static_cast<int>(end - out);
}

/// Lists and marks those of the line before the newest.
HWY_INLINE void find_candidates(Lines& lines, CellList& ridges, const std::uint8_t* noisy_cells, ReadAhead& ahead) {
  CellList& candidates = *lines.candidates[Lags::candidates];
  candidates.size = 0;
  if (ridges.size == 0) return;
  candidates.make_room(ridges.size);
  end_cells_at(ridges.cells() + ridges.size);
  const LineCell* earlier = lines.cells[Lags::candidates + 1];
  const LineCell* later = lines.cells[Lags::candidates - 1];
  std::int32_t* const out = candidates.cells();
  std::int32_t* end = out;
  for (int first = 0, size = ridges.size; first < size; first += Batch::size) {
    if (first % 64 == 0) ahead();
    const Batch batch(ridges.cells() + first, size - first);
    const std::int32_t* values = ridges.values() + first;
    Neighbourhood<Shorts, 1, 1> charge;
    charge(0, 0) = charge_in(joined(Ints::load(values) & 0xFFFF, Ints::load(values + Batch::half_size)));
    DRIFTLINE_UNROLL
    for (const int dt : {-1, 1}) {
      const auto cells = batch.line((dt < 0 ? earlier : later) - 1);
      DRIFTLINE_UNROLL
      for (int dp = -1; dp <= 1; ++dp) charge(dp, dt) = charge_in(cells[dp + 1]);
    }
    const Shorts tops = flags_of(tops_adjacent_time_bins(charge));
    DRIFTLINE_UNROLL
    for (const int half : {0, 1}) end = batch.cells(half).append(half_of(tops, half) != 0 && batch.counts(half), end);
  }
  if (noisy_cells != nullptr) end = std::remove_if(out, end, [&](int cell) { return noisy_cells[cell] != 0; });
  candidates.size = static_cast<int>(end - out);
  end_cells_at(end);
  LineCell* line = lines.cells[Lags::candidates];
  for (const std::int32_t* cell = out; cell < end; ++cell) line[*cell] |= candidate_mark;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
