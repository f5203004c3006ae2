#include "tpc/noisy_pads.hpp"

#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// A block draws a column's tiles one after the other, and each thread follows one pad through them.
struct WatchColumn {
  static constexpr int threads = 192;
  static constexpr int resident_blocks = 1;
  static_assert(threads >= column_pads);
  struct alignas(16) Shared {
    std::uint16_t charge[slab_bins][column_pads];
  };

  Piece piece;
  Buckets buckets;
  TimeRange core;
  Span<std::uint8_t> noisy;

  struct History {
    PadActivity activity;
    int run = 0;
    int run_end = 0;

    DRIFTLINE_RULE void add_hit(int time, int charge) {
      run = time == run_end ? run + 1 : 1;
      run_end = time + 1;
      activity = {activity.hits + 1, maximum(activity.longest_run, run), maximum(activity.top_charge, charge)};
    }
  };

  DRIFTLINE_RULE void operator()(const gpu::Block<threads>& block, Shared& shared) const {
    const Column column = piece.plane.columns[block.index];
    const Row row = piece.plane.rows[column.row];
    const int pads = minimum(row.pads - column.first_pad, int{column_pads});
    gpu::Block<threads>::Own<History> histories;
    for (int slab = 0; slab < piece.slabs.size(); ++slab) {
      const int first_time = piece.slabs[slab].number * slab_bins;
      const Span<const Word> words = buckets.in_tile(block.index, slab);
      if (words.empty() || first_time >= core.end) continue;
      block.clear(shared);
      block.for_each(words.size(), [&](int place) {
        const Word word = words[place];
        shared.charge[word.bins_after(first_time)][word.pads_after(column.first_pad)] =
            static_cast<std::uint16_t>(word.charge());
      });
      block.in_each_thread([&](int pad) {
        for (int bin = 0; pad < pads && bin < slab_bins; ++bin) {
          const int charge = shared.charge[bin][pad];
          if (charge > 0 && core.contains(first_time + bin)) histories[pad].add_hit(first_time + bin, charge);
        }
      });
    }
    block.in_each_thread([&](int pad) {
      const int in_sector = row.first_pad + column.first_pad + pad;
      if (pad < pads && is_noisy(histories[pad].activity, core, piece.settings) &&
          piece.plane.blind_spots[in_sector] == 0)
        noisy[in_sector] = 1;
    });
  }
};

}  // namespace

void watch_pads(gpu::Queue& queue, const Piece& piece, const Buckets& buckets, const TimeRange& core,
                Span<std::uint8_t> noisy) {
  gpu::for_each_block(queue, piece.plane.columns.size(), WatchColumn{piece, buckets, core, noisy});
}

}  // namespace driftline::tpc::on_gpu
