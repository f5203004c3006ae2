#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"
#include "tpc/gpu/tile_image.hpp"
#include "tpc/neural/rules.hpp"

namespace driftline::tpc::on_gpu {
namespace {

constexpr int tile_threads = 160;
using TileBlock = gpu::Block<tile_threads>;

struct TileMemory {
  static constexpr std::uint16_t no_peak = UINT16_MAX;

  TileImage image;
  /// The places of the candidates, which never touch. Those that turn out to be no peaks are struck out.
  std::uint16_t candidates[TileImage::pads * TileImage::lines / 4];
  bool noisy[TileImage::pads];
};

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
        slab_(block.index % piece_.slabs.size()),
        column_(piece_.plane.columns[number_]),
        row_(piece_.plane.rows[column_.row]),
        first_time_(piece_.slabs[slab_].number * slab_bins - halo) {}

  DRIFTLINE_RULE void run() {
    const bool is_margin =
        first_time_ + halo >= piece_.times.end || first_time_ + halo + slab_bins <= piece_.times.begin;
    if ((is_margin && !is_neural()) || task_.buckets.in_tile(number_, slab_).empty()) return;
    if (!draw()) return;
    const int candidates = find_candidates();
    suppress_noise(candidates);
    block_.for_each(25 * candidates, [&](int item) {
      const std::uint16_t peak = memory_.candidates[item / 25];
      if (peak != TileMemory::no_peak)
        image_.claim(peak, item % 5 - 2, item % 25 / 5 - 2, memory_.noisy, piece_.thresholds);
    });
    block_.for_each(candidates, [&](int candidate) {
      if (memory_.candidates[candidate] != TileMemory::no_peak) write_peak(memory_.candidates[candidate]);
    });
    if (is_neural() || !task_.output.digit_states.empty()) write_digits();
  }

 private:
  [[nodiscard]] DRIFTLINE_RULE bool is_neural() const { return !task_.output.charges.empty(); }
  [[nodiscard]] DRIFTLINE_RULE int first_pad() const { return column_.first_pad - halo; }

  /// Calls visit(pad, line, charge) for the digits in the image.
  template <class Visit>
  DRIFTLINE_RULE void for_each_digit(Visit visit) const {
    const int last = column_.first_pad + column_pads < row_.pads ? number_ + 1 : number_;
    for (int column = column_.first_pad > 0 ? number_ - 1 : number_; column <= last; ++column) {
      const Span<const Word> words = task_.buckets.with_halo(column, slab_);
      block_.for_each(words.size(), [&](int index) {
        const Word word = words[index];
        const int pad = word.pads_after(first_pad());
        if (pad < TileImage::pads) visit(pad, word.bins_after(first_time_), word.charge());
      });
    }
  }

  DRIFTLINE_RULE bool draw() {
    block_.clear(image_);
    block_.for_each(TileImage::pads, [&](int place) {
      const int pad = first_pad() + place;
      memory_.noisy[place] = pad >= 0 && pad < row_.pads && task_.noisy[row_.first_pad + pad] != 0;
    });
    for_each_digit([&](int pad, int line, int charge) { image_.draw(TileImage::place_of(pad, line), charge); });
    if (block_.read(image_.has_duplicate) == 0) return true;
    gpu::post(piece_.count().faults, 1U);
    return false;
  }

  DRIFTLINE_RULE int find_candidates() {
    for_each_digit([&](int pad, int line, int /*charge*/) {
      const int place = TileImage::place_of(pad, line);
      if (!TileImage::is_inside(pad, line, 1, 1) || memory_.noisy[pad] ||
          !image_.is_local_maximum(place, piece_.thresholds))
        return;
      image_.notes[place] = TileImage::candidate_bit;
      memory_.candidates[gpu::atomic_add(image_.candidate_count, 1)] = static_cast<std::uint16_t>(place);
    });
    return static_cast<int>(block_.read(image_.candidate_count));
  }

  DRIFTLINE_RULE void suppress_noise(int candidates) {
    block_.for_each(candidates, [&](int candidate) {
      const int place = memory_.candidates[candidate];
      // Further out, a peak shares no cell with the tile's own.
      if (!TileImage::is_inside(place % TileImage::pads, place / TileImage::pads, halo - 4, halo - 4) ||
          (task_.output.suppresses_noise && image_.is_noise(place, piece_.thresholds)))
        memory_.candidates[candidate] = TileMemory::no_peak;
    });
  }

  [[nodiscard]] DRIFTLINE_RULE int seen_by_networks(int place) const {
    return piece_.settings.neural.share_charges ? image_.shared(place).charge : image_.charge(place);
  }

  [[nodiscard]] DRIFTLINE_RULE Neighbourhood<SharedCell<int>, 2, 2> shared_around(int place) const {
    return TileImage::around<2, 2>(place, [&](int other) { return image_.shared(other); });
  }

  DRIFTLINE_RULE void write_peak(int place) const {
    const int pad = first_pad() + place % TileImage::pads;
    const int time = first_time_ + place / TileImage::pads;
    if (!TileImage::is_inside(pad - first_pad(), time - first_time_, halo, halo) || !piece_.times.contains(time))
      return;
    const Thresholds& thresholds = piece_.thresholds;
    const auto cells = shared_around(place);
    const Measurement<int> measured =
        measure(members_of(cells, thresholds), pad, time, {row_.pads, piece_.exact_times_from}, thresholds);
    if (!measured.accepted && !is_neural()) return;
    const Found found{{cluster_of(measured), time, static_cast<std::uint16_t>(pad), 0},
                      static_cast<std::uint16_t>(column_.row),
                      static_cast<std::uint16_t>(image_.charge(place)),
                      0,
                      measured.accepted};
    const std::uint32_t number = gpu::take_place(piece_.count().found);
    task_.output.found[number] = found;
    // The cells are read again, which takes far fewer registers than keeping them.
    if (task_.output.traces)
      task_.output.found[number].traced.label_cells = label_cells_of(shared_around(place), thresholds);
    if (!is_neural()) return;
    const auto seen = TileImage::around<1, 1>(place, [&](int other) { return seen_by_networks(other); });
    task_.output.found[number].marks = static_cast<std::uint8_t>(
        marks_of(shared_around(place), seen, pad, row_.pads, piece_.settings.neural.flags_from_sharing, thresholds));
  }

  DRIFTLINE_RULE void write_digits() const {
    const TileOutput& output = task_.output;
    for_each_digit([&](int image_pad, int line, int charge) {
      if (!TileImage::is_inside(image_pad, line, halo, halo)) return;
      const int place = TileImage::place_of(image_pad, line);
      const int pad = first_pad() + image_pad;
      if (is_neural()) {
        output.charges[(slab_ * piece_.plane.pads() + row_.first_pad + pad) * slab_bins + line - halo] =
            static_cast<std::uint16_t>(seen_by_networks(place));
      }
      if (output.digit_states.empty() || !piece_.times.contains(first_time_ + line)) return;
      const SharedCell<int> shared = image_.shared(place);
      const bool candidate = image_.is_candidate(place);
      output.digit_states[gpu::take_place(piece_.count().digit_states)] = state_of(
          {piece_.sector, static_cast<std::uint16_t>(column_.row), static_cast<std::uint16_t>(pad), first_time_ + line},
          charge, shared, candidate, candidate && shared.near_peaks > 0);
    });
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
};

struct ClusterTile : TileTask {
  static constexpr int threads = tile_threads;
  static constexpr int resident_blocks = 5;  // As many as fit the shared memory of an H100.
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
