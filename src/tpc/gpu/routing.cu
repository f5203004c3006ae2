#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// What is kept of each digit until the buckets' starts are known.
struct Tickets {
  struct alignas(8) Entry {
    Word word;
    int bucket;  ///< -1 for a digit that is left out.
  };
  /// A bucket has fewer cells than this, so only duplicates can fill it.
  static constexpr std::uint32_t most_ranks = UINT16_MAX;
  static_assert(column_pads * slab_bins < most_ranks);

  Span<Entry> entries;
  Span<std::uint16_t> ranks;  ///< Within the bucket.
};

/// Checks and calibrates a digit, and takes a rank in its bucket.
struct RouteDigit {
  DRIFTLINE_RULE static Tickets::Entry left_out() { return {{0}, -1}; }

  Piece piece;
  DigitColumns digits;
  Readout readout;
  PadValues gains;
  PadValues pedestals;
  Buckets buckets;
  Tickets tickets;

  [[nodiscard]] DRIFTLINE_RULE Tickets::Entry refused() const {
    gpu::post(piece.count().faults, 1U);
    return left_out();
  }

  [[nodiscard]] DRIFTLINE_RULE Tickets::Entry entry_of(int digit) const {
    // These come first, so that their loads overlap.
    const int time = digits.time[digit];
    const int row_number = digits.row[digit];
    const int pad = digits.pad[digit];
    const float charge = digits.charge[digit];

    const int slab = slab_at(piece.slabs, time);
    if (slab < 0) return digits.decoded ? left_out() : refused();
    if (!digits.decoded && (digit < piece.slabs[slab].first || digit >= piece.slabs[slab].end || time > max_time_bin ||
                            row_number >= piece.plane.rows.size() || !is_valid_charge(charge, readout)))
      return refused();
    const Row row = piece.plane.rows[row_number];
    if (pad >= row.pads) return refused();

    const auto note = [&](std::uint32_t& counter) {
      if (piece.times.contains(time)) gpu::take_place(counter);
    };
    if (time >= piece.frame_end) {
      note(piece.count().late_digits);
      return left_out();
    }
    const float signal = charge - pedestals[row.first_pad + pad];
    if (readout.suppresses && !survives_suppression(signal, readout)) {
      note(piece.count().suppressed_digits);
      return left_out();
    }
    const float corrected = corrected_charge(signal, gains[row.first_pad + pad], readout);
    if (saturates(corrected)) note(piece.count().saturated_digits);
    return {Word::of(pad, time, quantise(corrected)),
            buckets.bucket_of(row.first_column + pad / column_pads, slab, time)};
  }

  DRIFTLINE_RULE void operator()(int digit) const {
    Tickets::Entry entry = entry_of(digit);
    if (entry.bucket >= 0) {
      std::uint32_t& count = buckets.starts[entry.bucket];
      const std::uint32_t rank = gpu::take_place(count);
      tickets.ranks[digit] = static_cast<std::uint16_t>(rank);
      if (rank >= Tickets::most_ranks) {
        gpu::atomic_add(count, UINT32_MAX);  // Gives the rank back: a tile must meet no word that was never written.
        entry = refused();
      }
    }
    tickets.entries[digit] = entry;
  }
};

struct PlaceWord {
  Tickets tickets;
  Buckets buckets;

  DRIFTLINE_RULE void operator()(int digit) const {
    const Tickets::Entry entry = tickets.entries[digit];
    if (entry.bucket >= 0) buckets.words[buckets.starts[entry.bucket] + tickets.ranks[digit]] = entry.word;
  }
};

}  // namespace

Buckets route(gpu::Queue& queue, const Tables& tables, const Piece& piece, const DigitColumns& digits) {
  const int count = digits.time.size();
  const std::size_t tiles = static_cast<std::size_t>(piece.plane.columns.size()) * piece.slabs.size();
  const Buckets buckets{piece.slabs, queue.zeros<std::uint32_t>(Buckets::per_tile * tiles + 1),
                        queue.allocate<Word>(count)};
  const gpu::Queue::Mark before = queue.mark();
  const Tickets tickets{queue.allocate<Tickets::Entry>(count), queue.allocate<std::uint16_t>(count)};
  gpu::for_each(queue, count,
                RouteDigit{piece, digits, tables.readout, tables.gains[piece.sector], tables.pedestals[piece.sector],
                           buckets, tickets});
  queue.scan(buckets.starts);
  gpu::for_each(queue, count, PlaceWord{tickets, buckets});
  queue.rewind(before);
  return buckets;
}

}  // namespace driftline::tpc::on_gpu
