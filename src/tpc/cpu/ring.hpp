#pragma once

// The last few time bins of a sweep, which are all that it holds of a sector.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <vector>

#include "core/arena.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc::cpu {

/// Pointers to some lines of values, by how many steps ago each was the newest.
template <class T>
class Ring {
 public:
  /// Its lines lie `stride` apart from `first`.
  void arrange(T* first, int depth, std::ptrdiff_t stride = 1) {
    depth_ = depth;
    newest_ = 0;
    twice_round_.resize(2 * static_cast<std::size_t>(depth));
    for (int place = 0; place < 2 * depth; ++place) twice_round_[place] = first + place % depth * stride;
  }
  /// The oldest becomes the newest.
  void turn() { newest_ = (newest_ == 0 ? depth_ : newest_) - 1; }
  [[nodiscard]] T* operator[](int ago) const { return twice_round_[newest_ + ago]; }
  [[nodiscard]] int depth() const { return depth_; }

 private:
  std::vector<T*> twice_round_;
  int depth_ = 0;
  int newest_ = 0;
};

/// Some cells of one line, each with a value.
class CellList {
 public:
  int size = 0;

  /// Loses what it holds.
  void make_room(int count) {
    room_ = count + 2 * slack;
    if (std::ssize(memory_) < 2 * std::ptrdiff_t{room_}) memory_.resize(std::size_t{2} * (room_ + room_ / 4));
  }
  [[nodiscard]] std::int32_t* cells() { return memory_.data() + slack; }
  [[nodiscard]] std::int32_t* values() { return cells() + room_; }

 private:
  hwy::AlignedVector<std::int32_t> memory_;
  int room_ = 0;
};

/// Each stage lags the one before by as many time bins as it must see ahead.
struct Lags {
  static constexpr int candidates = 1;
  static constexpr int peaks = candidates + 3;
  static constexpr int newest_claims = peaks - 2;
  static constexpr int whole_claims = peaks + 2;

  int clusters = whole_claims + 2;
};

struct Lines {
  /// Of a candidate: the bits of its value say which cells around it are lit, four to a line, where the fourth is set
  /// for a peak.
  static constexpr int peak_bit = 8;

  /// Empty, and as deep as the stages need whose windows have that `reach` in time. They read the cells, and not only
  /// the copies in `windows`, if they `look_back`.
  void start(int line_width, int reach, bool reaches_claims, bool look_back);

  [[nodiscard]] SharedCell<int> shared_cell(int ago, int cell) const {
    const int own = cells[ago][cell];
    const int claimed = claims[ago - Lags::newest_claims][cell];
    const int near = claimed >> near_claim_shift;
    return share(own >> mark_bits, own != 0, near, sharers_of(near, claimed & far_claim_mask));
  }

  void turn() {
    cells.turn();
    drawn.turn();
    claims.turn();
    candidates.turn();
    windows.turn();
  }

  int width = 0;
  Lags lags;
  Ring<LineCell> cells;
  Ring<CellList> drawn;  ///< A line's digits, if they are few enough to be erased one by one.
  Ring<Claims> claims;   ///< From Lags::newest_claims on.
  Ring<CellList> candidates;
  Ring<hwy::AlignedVector<std::int16_t>> windows;  ///< Of the candidates, from Lags::peaks on.

 private:
  Arena line_memory_;
  std::vector<CellList> lists_;
  std::vector<hwy::AlignedVector<std::int16_t>> window_memory_;
};

}  // namespace driftline::tpc::cpu
