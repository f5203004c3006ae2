#include "tpc/noisy_pads.hpp"

#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// One pad's hits so far.
struct PadHistory {
  int hits = 0;
  int longest_run = 0;
  int run = 0;  ///< That reaches `run_end`.
  int run_end = 0;

  /// `bins` has a bit for each time bin of a slab.
  DRIFTLINE_RULE void add(std::uint64_t bins, int first_time) {
    static_assert(slab_bins == 64);
    const int before = run_end == first_time ? run : 0;
    int longest = 0;
    int last = 0;
    // Each step shortens every run by its first hit.
    for (std::uint64_t left = bins; left != 0; left &= left << 1) {
      ++longest;
      last += static_cast<int>(left >> (slab_bins - 1));
    }
    hits += count_bits(bins);
    longest_run = maximum(longest_run, maximum(longest, before + lowest_bit(~bins)));
    run = last == slab_bins ? before + last : last;
    run_end = first_time + slab_bins;
  }
};

/// A block takes a column's tiles one after the other. It marks their hits as bits, and each thread follows one pad.
struct WatchColumn {
  static constexpr int threads = 192;
  static constexpr int resident_blocks = 1;
  static_assert(threads >= column_pads);
  struct alignas(16) Shared {
    std::uint32_t hits[slab_bins / 32][column_pads];
    std::uint32_t top_charge[column_pads];
  };

  Piece piece;
  Buckets buckets;
  TimeRange core;
  Span<std::uint8_t> noisy;

  DRIFTLINE_RULE void operator()(const gpu::Block<threads>& block, Shared& shared) const {
    const Column column = piece.plane.columns[block.index];
    const Row row = piece.plane.rows[column.row];
    const int pads = minimum(row.pads - column.first_pad, int{column_pads});
    gpu::Block<threads>::Own<PadHistory> histories;
    block.clear(shared);
    for (int slab = 0; slab < piece.slabs.size(); ++slab) {
      const int first_time = piece.slabs[slab].number * slab_bins;
      if (first_time >= core.end) break;
      const Span<const Word> words = buckets.in_tile(block.index, slab);
      if (words.empty()) continue;
      block.for_each(words.size(), [&](int index) {
        const Word word = words[index];
        const int place = word.place_from(Word::of(column.first_pad, first_time));
        const int bin = place / image_pads;
        if (word.charge() == 0 || !core.contains(first_time + bin)) return;
        gpu::atomic_or(shared.hits[bin / 32][place % image_pads], 1U << bin % 32);
        gpu::atomic_max(shared.top_charge[place % image_pads], word.charge());
      });
      block.in_each_thread([&](int pad) {
        if (pad >= pads) return;
        histories[pad].add(std::uint64_t{shared.hits[1][pad]} << 32 | shared.hits[0][pad], first_time);
        shared.hits[0][pad] = shared.hits[1][pad] = 0;
      });
    }
    block.in_each_thread([&](int pad) {
      if (pad >= pads) return;
      const int in_sector = row.first_pad + column.first_pad + pad;
      const PadActivity activity{histories[pad].hits, histories[pad].longest_run,
                                 static_cast<int>(shared.top_charge[pad])};
      if (is_noisy(activity, core, piece.settings) && piece.plane.blind_spots[in_sector] == 0) noisy[in_sector] = 1;
    });
  }
};

}  // namespace

void watch_pads(gpu::Queue& queue, const Piece& piece, const Buckets& buckets, const TimeRange& core,
                Span<std::uint8_t> noisy) {
  gpu::for_each_block(queue, piece.plane.columns.size(), WatchColumn{piece, buckets, core, noisy});
}

}  // namespace driftline::tpc::on_gpu
