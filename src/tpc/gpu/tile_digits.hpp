#pragma once

#include "gpu/launch.hpp"
#include "tpc/gpu/tiling.hpp"

namespace driftline::tpc::on_gpu {

inline constexpr int tile_threads = 128;
using TileBlock = gpu::Block<tile_threads>;

/// The digits in a tile's image. Several stages run over them, so each thread keeps its first few in registers.
class TileDigits {
 public:
  DRIFTLINE_RULE TileDigits(const Buckets& buckets, int column, int slab, int first_pad, int row_pads)
      : buckets_(buckets),
        column_(column),
        slab_(slab),
        first_pad_(first_pad),
        row_pads_(row_pads),
        first_time_(buckets.slabs[slab].number * slab_bins - halo),
        words_(buckets.with_halo(column, slab)) {}

  /// Each thread calls this first.
  DRIFTLINE_RULE void load(int thread) {
    DRIFTLINE_UNROLL
    for (int turn = 0; turn < kept_words; ++turn) {
      if (thread + turn * tile_threads < words_.size()) kept_[thread][turn] = words_[thread + turn * tile_threads];
    }
  }

  /// Phases that call visit(place in the image, charge).
  template <class Visit>
  DRIFTLINE_RULE void for_each(const TileBlock& block, Visit visit) {
    const Word corner = Word::of(first_pad_ - halo, first_time_);
    const auto take = [&](Word word) { visit(word.place_from(corner), word.charge()); };
    block.in_each_thread([&](int thread) {
      DRIFTLINE_UNROLL
      for (int turn = 0; turn < kept_words; ++turn) {
        if (thread + turn * tile_threads >= words_.size()) return;
        take(kept_[thread][turn]);
      }
      for (int index = thread + kept_words * tile_threads; index < words_.size(); index += tile_threads)
        take(words_[index]);
    });
    if (row_pads_ <= column_pads) return;
    for (int side = -1; side <= 1; side += 2) {
      const int first_pad = first_pad_ + side * column_pads;
      if (first_pad < 0 || first_pad >= row_pads_) continue;
      const Span<const Word> words = buckets_.with_halo(column_ + side, slab_);
      block.for_each(words.size(), [&](int index) {
        const int pad = words[index].place_from(Word::of(first_pad, first_time_)) % image_pads;
        if (side < 0 ? pad >= column_pads - halo : pad < halo) take(words[index]);
      });
    }
  }

 private:
  /// Enough for ALICE's average row at 10% occupancy.
  static constexpr int kept_words = 6;

  const Buckets& buckets_;
  int column_;
  int slab_;
  int first_pad_;
  int row_pads_;
  int first_time_;
  Span<const Word> words_;  ///< Of the tile's own column.
  TileBlock::Own<Word[kept_words]> kept_;
};

}  // namespace driftline::tpc::on_gpu
