// From candidates to peaks, and their claims on the cells around them.
#if defined(DRIFTLINE_TPC_CPU_PEAKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_PEAKS_INL
#undef DRIFTLINE_TPC_CPU_PEAKS_INL
#else
#define DRIFTLINE_TPC_CPU_PEAKS_INL
#endif

#include <cstring>
#include "tpc/cpu/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// A batch's 5 x 5 cells, kept until the claims on them are known.
inline constexpr int window_size = 25 * Batch::size;

constexpr std::ptrdiff_t place_in_window(int dp, int dt) { return std::ptrdiff_t{5 * (dt + 2) + dp + 2} * Batch::size; }

HWY_INLINE Shorts kept_cell(const std::int16_t* window, int dp, int dt) {
  return Shorts::load(window + place_in_window(dp, dt));
}

/// Gives each candidate its value, as Lines::peak_bit describes.
template <bool SuppressesNoise>
HWY_NOINLINE HWY_FLATTEN void choose_peaks(Lines& lines, const Thresholds& given, ReadAhead& ahead) {
  constexpr int reach = SuppressesNoise ? 3 : 2;
  const Thresholds thresholds = given;
  CellList& candidates = *lines.candidates[Lags::peaks];
  auto& windows = *lines.windows[0];
  const std::size_t needed = static_cast<std::size_t>(candidates.size / Batch::size + 1) * window_size;
  if (windows.size() < needed) windows.resize(2 * needed);
  const LineCell* around[2 * reach + 1];
  for (int dt = -reach; dt <= reach; ++dt) around[dt + reach] = lines.cells[Lags::peaks - dt] - 2;

  std::int16_t* window = windows.data();
  for (int first = 0, size = candidates.size; first < size; first += Batch::size, window += window_size) {
    const Batch batch(candidates.cells() + first, size - first);
    Neighbourhood<Shorts, 2, 3> charge;
    Neighbourhood<Shorts, 2, 3> candidate_charge;
    DRIFTLINE_UNROLL
    for (int dt = -reach; dt <= reach; ++dt) {
      if (dt % 2 == 0) ahead();
      const auto cells = batch.line(around[dt + reach]);
      DRIFTLINE_UNROLL
      for (int dp = -2; dp <= 2; ++dp) {
        if (dt >= -2 && dt <= 2) cells[dp + 2].store(window + place_in_window(dp, dt));
        charge(dp, dt) = charge_in(cells[dp + 2]);
        candidate_charge(dp, dt) = where(has_bit(cells[dp + 2], candidate_mark), charge(dp, dt), 0);
      }
    }
    Shorts bits = Lines::peak_bit * 0x111;
    DRIFTLINE_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      if (cell != 4)
        bits = where(is_lit(charge(cell % 3 - 1, cell / 3 - 1), thresholds), bits + (1 << (cell / 3 * 4 + cell % 3)),
                     bits);
    }
    if constexpr (SuppressesNoise) bits = where(is_noise(charge, candidate_charge, thresholds), 0, bits);
    half_of(bits, 0).store(candidates.values() + first);
    half_of(bits, 1).store(candidates.values() + first + Batch::half_size);
  }
}

/// Cells on noisy pads are never lit.
HWY_INLINE void darken_noisy_pads(CellList& candidates, const std::uint8_t* noisy_cells) {
  constexpr int lower_pad_bits = 0x111;
  for (int place = 0; place < candidates.size; ++place) {
    const int cell = candidates.cells()[place];
    candidates.values()[place] &=
        ~(lower_pad_bits * noisy_cells[cell - 1] | (lower_pad_bits << 2) * noisy_cells[cell + 1]);
  }
}

/// A peak's claims on five cells of a line: by whether that is two lines away, and the four bits of the line on the
/// way.
alignas(64) inline constexpr auto claim_patterns = [] {
  std::array<std::array<std::uint64_t, 16>, 2> patterns{};
  for (int is_far = 0; is_far < 2; ++is_far) {
    for (int bits = Lines::peak_bit; bits < 16; ++bits) {
      for (int dp = -2; dp <= 2; ++dp) {
        const std::uint64_t claim = is_outer(dp, 2 * is_far) ? bits >> (sign(dp) + 1) & 1 : 1 << near_claim_shift;
        patterns[is_far][bits] |= claim << 8 * (dp + 2);
      }
    }
  }
  return patterns;
}();

HWY_INLINE void erase_newest_claims(Lines& lines) {
  Claims* line = lines.claims[0];
  const int ago = Lags::newest_claims + lines.claims.depth();
  int peaks = 0;
  for (int dt = -2; dt <= 2; ++dt) peaks += lines.candidates[ago + dt]->size;
  if (!are_few(2 * peaks, lines.width)) {
    clear_line(line, lines.width);
    return;
  }
  for (int dt = -2; dt <= 2 && peaks > 0; ++dt) {
    CellList& earlier = *lines.candidates[ago + dt];
    for (const int cell : std::span(earlier.cells(), earlier.size)) std::memset(line + cell - 2, 0, 8);
  }
}

HWY_INLINE void add_claims(Lines& lines, ReadAhead& ahead) {
  CellList& candidates = *lines.candidates[Lags::peaks];
  Claims* around[5];
  for (int dt = -2; dt <= 2; ++dt) around[dt + 2] = lines.claims[Lags::peaks - Lags::newest_claims - dt] - 2;
  const std::int32_t* cells = candidates.cells();
  const std::int32_t* values = candidates.values();
  for (int place = 0, size = candidates.size; place < size; ++place) {
    if (place % 32 == 0) ahead();
    const std::size_t cell = static_cast<std::uint32_t>(cells[place]);
    const auto bits = static_cast<std::uint32_t>(values[place]);
    DRIFTLINE_UNROLL
    for (int dt = -2; dt <= 2; ++dt) {
      Claims* at = around[dt + 2] + cell;
      raw::store(
          at, raw::load<std::uint64_t>(at) + claim_patterns[dt == sign(dt) ? 0 : 1][bits >> 4 * (sign(dt) + 1) & 15]);
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
