#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "driftline/tpc/raw/layout.hpp"

namespace driftline::tpc::raw {

/// The samples of one link or one row in one time bin, by channel or pad.
struct Line {
  static constexpr int places = 192;

  std::array<std::uint64_t, places / 64> filled;
  std::array<std::uint16_t, places> samples;

  [[nodiscard]] bool empty() const { return (filled[0] | filled[1] | filled[2]) == 0; }

  /// Calls visit(place, sample) in ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int word = 0; word < std::ssize(filled); ++word) {
      for (std::uint64_t bits = filled[word]; bits != 0; bits &= bits - 1) {
        const int place = 64 * word + std::countr_zero(bits);
        visit(place, samples[place]);
      }
    }
  }
};

/// One time bin of a sector. Filling it puts digits in a format's order without sorting them.
class TimeBinImage {
 public:
  /// A slot names a line, which is a row or a link counted through the sector, and a place in it.
  static constexpr std::uint16_t slot(int line, int place) { return static_cast<std::uint16_t>(line << 8 | place); }

  /// False if the slot was taken.
  bool put(std::uint16_t slot, std::uint16_t sample) {
    Line& line = lines_[slot >> 8];
    const unsigned place = slot % 256U;
    const std::uint64_t bit = std::uint64_t{1} << place % 64;
    const bool was_free = (line.filled[place / 64] & bit) == 0;
    line.filled[place / 64] |= bit;
    line.samples[place] = sample;
    return was_free;
  }

  [[nodiscard]] std::span<const Line> lines(int first, int count) const {
    return std::span(lines_).subspan(first, count);
  }

  void clear() {
    for (Line& line : lines_) line.filled = {};
  }

 private:
  std::vector<Line> lines_ = std::vector<Line>(links_before.back());
};

}  // namespace driftline::tpc::raw
