// Drawing and erasing the newest line, and watching its pads.
#if defined(DRIFTLINE_TPC_CPU_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_LINES_INL
#undef DRIFTLINE_TPC_CPU_LINES_INL
#else
#define DRIFTLINE_TPC_CPU_LINES_INL
#endif

#include <cstring>
#include "tpc/cpu/digit_reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE void clear_line(T* line, int width) {
  // The compiler would make a call of this loop, whose string instructions are slower within a cache.
  for (auto* at = reinterpret_cast<std::int32_t*>(line); at < reinterpret_cast<std::int32_t*>(line + width);
       at += Ints::count) {
    Ints(0).store(at);
    asm volatile("");
  }
}

/// So few cells are erased more quickly one by one.
HWY_INLINE bool are_few(int count, int width) { return count * 24 < width; }

HWY_INLINE void erase_newest(Lines& lines) {
  CellList& drawn = *lines.drawn[0];
  LineCell* line = lines.cells[0];
  if (!are_few(drawn.size, lines.width)) {
    clear_line(line, lines.width);
  } else {
    constexpr int step = 4;
    const std::int32_t* cells = drawn.cells();
    for (int first = 0, size = drawn.size; first < size; first += step) {
      DRIFTLINE_UNROLL
      for (int k = 0; k < step; ++k) line[static_cast<std::uint32_t>(cells[first + k])] = 0;
    }
  }
  drawn.size = 0;
}

/// Throws if it `Checks` and two digits share a cell.
template <bool Checks>
HWY_INLINE void draw_newest(Lines& lines, CellList& digits, ReadAhead& ahead) {
  constexpr int step = 8;
  const int size = digits.size;
  const std::int32_t* cells = digits.cells();
  const std::int32_t* values = digits.values();
  LineCell* line = lines.cells[0];
  unsigned earlier = 0;
  for (int first = 0; first < size; first += step) {
    if (first % 128 == 0) ahead();
    DRIFTLINE_UNROLL
    for (int k = 0; k < step; ++k) {
      LineCell& cell = line[static_cast<std::uint32_t>(cells[first + k])];
      if (Checks) earlier |= cell;
      cell = static_cast<LineCell>(values[first + k]);
    }
  }
  if (earlier != 0) throw IrregularDigits();

  CellList& drawn = *lines.drawn[0];
  drawn.size = size;
  if (!are_few(size, lines.width)) return;
  drawn.make_room(size);
  for (int first = 0; first < size; first += Ints::count) Ints::load(cells + first).store(drawn.cells() + first);
}

/// A ring always has so many lines.
inline constexpr int lines_per_watch = 8;

/// Counts the newest `count` lines, which follow the first `before` of the leg.
HWY_NOINLINE HWY_FLATTEN inline void watch_pads(const Lines& lines, int count, int before, Activity& activity) {
  const LineCell* in_order[lines_per_watch] = {};
  for (int line = 0; line < count; ++line) in_order[line] = lines.cells[count - 1 - line];
  std::int16_t* const columns[] = {activity.hits.data(), activity.first_run.data(), activity.last_run.data(),
                                   activity.longest_run.data(), activity.top_charge.data()};
  for (int cell = 0, width = lines.width; cell < width; cell += Shorts::count) {
    const Shorts earlier_run = Shorts::load(columns[2] + cell);
    Shorts hits = Shorts::load(columns[0] + cell);
    Shorts run = earlier_run;
    Shorts longest = Shorts::load(columns[3] + cell);
    Shorts top = Shorts::load(columns[4] + cell);
    const auto charge_at = [&](int line) HWY_ATTR {
      return charge_in(Shorts::load(reinterpret_cast<const std::int16_t*>(in_order[line]) + cell));
    };
    DRIFTLINE_UNROLL
    for (int line = 0; line < lines_per_watch; ++line) {
      if (line == count) break;
      const Shorts charge = charge_at(line);
      const auto is_hit = charge > 0;
      hits = where(is_hit, hits + 1, hits);
      run = where(is_hit, run + 1, 0);
      longest = maximum(longest, run);
      top = maximum(top, charge);
    }
    if (auto unbroken = earlier_run == before; HWY_UNLIKELY(any(unbroken))) {
      Shorts first_run = Shorts::load(columns[1] + cell);
      for (int line = 0; line < count; ++line) {
        unbroken = unbroken && charge_at(line) > 0;
        first_run = where(unbroken, first_run + 1, first_run);
      }
      first_run.store(columns[1] + cell);
    }
    hits.store(columns[0] + cell);
    run.store(columns[2] + cell);
    longest.store(columns[3] + cell);
    top.store(columns[4] + cell);
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
