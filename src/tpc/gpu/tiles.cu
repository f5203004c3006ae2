#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"
#include "tpc/gpu/tile_digits.hpp"
#include "tpc/gpu/tile_image.hpp"
#include "tpc/neural/rules.hpp"

namespace driftline::tpc::on_gpu {
namespace {

struct TileMemory {
  static constexpr std::uint16_t no_peak = UINT16_MAX;

  TileImage image;
  /// The places of the local maxima, which never touch. Those that turn out to be no peaks are struck out.
  std::uint16_t candidates[image_pads * (image_lines - 2) / 4];
  bool noisy[image_pads];
  Reciprocals reciprocals;
  std::uint32_t candidate_count;
  std::uint32_t has_duplicate;
};
static_assert(sizeof(TileMemory) <= 32 << 10, "two must fit the 64 kB of Turing and of AMD's cards");

struct TileTask {
  Piece piece;
  Buckets buckets;
  Span<const std::uint8_t> noisy;
  TileOutput output;
};

/// The stages run over the tile's digits and then over its candidates, never over its cells.
class Tile {
 public:
  DRIFTLINE_RULE Tile(const TileTask& task, const TileBlock& block, TileMemory& memory)
      : task_(task),
        piece_(task.piece),
        block_(block),
        memory_(memory),
        image_(memory.image),
        number_(block.index / piece_.slabs.size()),
        slab_(block.index - number_ * piece_.slabs.size()),
        column_(piece_.plane.columns[number_]),
        row_(piece_.plane.rows[column_.row]),
        first_time_(piece_.slabs[slab_].number * slab_bins - halo),
        digits_(task.buckets, number_, slab_, column_.first_pad, row_.pads) {}

  DRIFTLINE_RULE void run() {
    const bool is_margin =
        first_time_ + halo >= piece_.times.end || first_time_ + halo + slab_bins <= piece_.times.begin;
    if ((is_margin && !is_neural()) || task_.buckets.in_tile(number_, slab_).empty()) return;
    if (!draw()) return;
    find_peaks();
    share_charges();
    for_each_candidate([&](int place) { write_peak(place); });
  }

 private:
  [[nodiscard]] DRIFTLINE_RULE bool is_neural() const { return !task_.output.charges.empty(); }
  [[nodiscard]] DRIFTLINE_RULE int pad_at(int place) const { return column_.first_pad - halo + place % image_pads; }
  [[nodiscard]] DRIFTLINE_RULE int time_at(int place) const { return first_time_ + place / image_pads; }

  /// Calls visit(place) for those that have not been struck out. It may strike its own.
  template <class Visit>
  DRIFTLINE_RULE void for_each_candidate(Visit visit) const {
    block_.for_each(candidates_, [&](int candidate) {
      std::uint16_t& place = memory_.candidates[candidate];
      if (place != TileMemory::no_peak) visit(place);
    });
  }

  DRIFTLINE_RULE bool draw() {
    block_.in_each_thread([&](int thread) {
      digits_.load(thread);
      DRIFTLINE_UNROLL
      for (int first = 0; first < image_pads; first += tile_threads) {
        const int pad = column_.first_pad - halo + first + thread;
        if (first + thread < image_pads)
          memory_.noisy[first + thread] = pad >= 0 && pad < row_.pads && task_.noisy[row_.first_pad + pad] != 0;
      }
      if (thread < Reciprocals::count) memory_.reciprocals.prepare(thread);
      if (thread == 0) memory_.candidate_count = memory_.has_duplicate = 0;
    });
    block_.clear(image_);
    digits_.for_each(block_, [&](int place, int charge) {
      if (!image_.draw(place, charge)) gpu::post(memory_.has_duplicate, 1U);
    });
    if (block_.read(memory_.has_duplicate) == 0) return true;
    gpu::post(piece_.count().faults, 1U);
    return false;
  }

  DRIFTLINE_RULE void find_peaks() {
    digits_.for_each(block_, [&](int place, int /*charge*/) {
      if (image_.is_local_maximum(place, piece_.thresholds))
        memory_.candidates[gpu::atomic_add(memory_.candidate_count, 1)] = static_cast<std::uint16_t>(place);
    });
    candidates_ = static_cast<int>(block_.read(memory_.candidate_count));
    for_each_candidate([&](std::uint16_t& place) {
      const bool is_noisy = memory_.noisy[place % image_pads];
      if (!is_noisy) image_.mark_candidate(place);
      // Further out, a peak shares no cell with the tile's own.
      if (is_noisy || !TileImage::is_inside(place, halo - 4)) place = TileMemory::no_peak;
    });
    if (!task_.output.suppresses_noise) return;
    for_each_candidate([&](std::uint16_t& place) {
      if (image_.is_noise(place, piece_.thresholds)) place = TileMemory::no_peak;
    });
  }

  DRIFTLINE_RULE void share_charges() {
    digits_.for_each(block_,
                     [&](int place, int charge) { image_.open_to_claims(place, is_lit(charge, piece_.thresholds)); });
    for_each_candidate([&](int place) { image_.claim_around(place, memory_.noisy); });
    const bool writes_digits = is_neural() || !task_.output.digit_states.empty();
    digits_.for_each(block_, [&](int place, int charge) {
      const bool candidate = image_.is_candidate(place);
      const SharedCell<int> shared = image_.settle_claims(place, charge, memory_.reciprocals);
      if (writes_digits && TileImage::is_inside(place, halo)) write_digit(place, charge, shared, candidate);
    });
  }

  DRIFTLINE_RULE void write_digit(int place, int charge, const SharedCell<int>& shared, bool candidate) const {
    const TileOutput& output = task_.output;
    const int pad = pad_at(place);
    const int time = time_at(place);
    if (is_neural()) {
      output.charges[piece_.cell_of(slab_, row_.first_pad + pad, time)] =
          static_cast<std::uint16_t>(piece_.settings.neural.share_charges ? shared.charge : charge);
    }
    if (output.digit_states.empty() || !piece_.times.contains(time)) return;
    output.digit_states[gpu::take_place(piece_.count().digit_states)] =
        state_of({piece_.sector, static_cast<std::uint16_t>(column_.row), static_cast<std::uint16_t>(pad), time},
                 charge, shared, candidate, candidate && shared.near_peaks > 0);
  }

  DRIFTLINE_RULE void write_peak(int place) const {
    const int pad = pad_at(place);
    const int time = time_at(place);
    if (!TileImage::is_inside(place, halo) || !piece_.times.contains(time)) return;
    const Thresholds& thresholds = piece_.thresholds;
    const auto cells = image_.shares_around(place);
    const Measurement<int> measured =
        measure(members_of(cells, thresholds), pad, time, {row_.pads, piece_.exact_times_from}, thresholds);
    if (!measured.accepted && !is_neural()) return;
    // No other peak touches a peak, so its share is its whole charge.
    const Found peak{{cluster_of(measured), time, static_cast<std::uint16_t>(pad), 0},
                     static_cast<std::uint16_t>(column_.row),
                     static_cast<std::uint16_t>(cells(0, 0).charge),
                     0,
                     measured.accepted};
    Found& found = task_.output.found[gpu::take_place(piece_.count().found)];
    found = peak;
    // The cells are read again, which takes far fewer registers than keeping them.
    if (task_.output.traces) found.traced.label_cells = label_cells_of(image_.shares_around(place), thresholds);
    if (!is_neural()) return;
    const int marks = marks_of<int>(image_.shares_around(place), {}, pad, row_.pads,
                                    piece_.settings.neural.flags_from_sharing, thresholds);
    found.split_flags = static_cast<std::uint8_t>(marks & both_split_flags);
  }

  const TileTask& task_;
  const Piece& piece_;
  const TileBlock& block_;
  TileMemory& memory_;
  TileImage& image_;
  int number_;  ///< Of its column.
  int slab_;
  Column column_;
  Row row_;
  int first_time_;  ///< Of the image.
  TileDigits digits_;
  int candidates_ = 0;
};

struct ClusterTile : TileTask {
  static constexpr int threads = tile_threads;
  static constexpr int resident_blocks = 7;  // As many as fit the shared memory of an H100.
  using Shared = TileMemory;

  DRIFTLINE_RULE void operator()(const TileBlock& block, Shared& shared) const { Tile(*this, block, shared).run(); }
};

}  // namespace

void cluster_tiles(gpu::Queue& queue, const Piece& piece, const Buckets& buckets, Span<const std::uint8_t> noisy,
                   const TileOutput& output) {
  gpu::for_each_block(queue, piece.plane.columns.size() * piece.slabs.size(),
                      ClusterTile{{piece, buckets, noisy, output}});
}

}  // namespace driftline::tpc::on_gpu
