#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// Runs twice: to count each bucket's words, and after a scan to place them. A bucket's counter is the start of the
/// next, which is where placing leaves it.
struct RouteDigit {
  Piece piece;
  DigitColumns digits;
  Readout readout;
  PadValues gains;
  PadValues pedestals;
  Buckets buckets;
  bool placing;

  [[nodiscard]] DRIFTLINE_RULE bool is_sound(int digit, int slab) const {
    return slab >= 0 && digit >= piece.slabs[slab].first && digit < piece.slabs[slab].end &&
           digits.time[digit] <= max_time_bin && int{digits.row[digit]} < piece.plane.rows.size() &&
           int{digits.pad[digit]} < piece.plane.rows[digits.row[digit]].pads &&
           is_valid_charge(digits.charge[digit], readout);
  }

  DRIFTLINE_RULE void operator()(int digit) const {
    const int time = digits.time[digit];
    const int slab = slab_at(piece.slabs, time);
    if (digits.decoded ? slab < 0 : !is_sound(digit, slab)) {
      if (!digits.decoded) gpu::post(piece.count().faults, 1U);
      return;
    }
    const auto note = [&](std::uint32_t& counter) {
      if (placing && piece.times.contains(time)) gpu::take_place(counter);
    };
    if (time >= piece.frame_end) {
      note(piece.count().late_digits);
      return;
    }
    const Row row = piece.plane.rows[digits.row[digit]];
    const int pad = digits.pad[digit];
    const float signal = digits.charge[digit] - pedestals[row.first_pad + pad];
    if (readout.suppresses && !survives_suppression(signal, readout)) {
      note(piece.count().suppressed_digits);
      return;
    }
    const int bucket = buckets.bucket_of(row.first_column + pad / column_pads, slab, time);
    const std::uint32_t place = gpu::take_place(buckets.starts[bucket + 1]);
    if (!placing) return;
    const float corrected = corrected_charge(signal, gains[row.first_pad + pad], readout);
    if (saturates(corrected)) note(piece.count().saturated_digits);
    buckets.words[place] = Word::of(pad, time, quantise(corrected));
  }
};

}  // namespace

Buckets route(gpu::Queue& queue, const Tables& tables, const Piece& piece, const DigitColumns& digits) {
  const std::size_t tiles = static_cast<std::size_t>(piece.plane.columns.size()) * piece.slabs.size();
  const Buckets buckets{piece.slabs, queue.zeros<std::uint32_t>(Buckets::per_tile * tiles + 1),
                        queue.allocate<Word>(digits.time.size())};
  RouteDigit kernel{piece,   digits, tables.readout, tables.gains[piece.sector], tables.pedestals[piece.sector],
                    buckets, false};
  gpu::for_each(queue, digits.time.size(), kernel);
  queue.scan(buckets.starts);
  kernel.placing = true;
  gpu::for_each(queue, digits.time.size(), kernel);
  return buckets;
}

}  // namespace driftline::tpc::on_gpu
