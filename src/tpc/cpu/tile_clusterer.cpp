#include "tpc/cpu/tile_clusterer.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

#include "tpc/records.hpp"

namespace driftline::tpc::cpu {
namespace {

/// Near the latest times O2's floats are 128 bins apart, so a cluster's time can lie well before its tile.
constexpr int key_headroom = 256;

/// Takes one row at a time through every stage, while its image is in cache.
template <class Record>
class TileClusterer {
 public:
  TileClusterer(const SectorJob& job, const NoisyPads& noisy, Scratch& scratch, TileClusters<Record>& out)
      : job_(job.job),
        sector_(job.sector.number),
        kernels_(job.workspace.kernels),
        thresholds_(job.job.setup.thresholds),
        noisy_(noisy),
        scratch_(scratch),
        image_(scratch.image),
        out_(out),
        lines_(out.tile.times.with_margins()),
        key_origin_(lines_.begin - static_cast<int>(thresholds_.time_shift) - key_headroom) {}

  /// Returns the number of clusters added.
  std::size_t cluster_row(int row, std::span<Word> digits) {
    const int pads = job_.setup.geometry.pads(row);
    const bool has_noisy_pads = noisy_.has_any(row, out_.tile.times.begin);
    StageClock& clock = out_.clock;
    const std::span<Word> ridges = find_ridges(digits);
    clock.book(Stage::peaks);
    image_.draw(digits, lines_.length(), pads);
    clock.book(Stage::image);

    std::span<Word> candidates = kernels_.find_candidates(ridges, image_.view(), room(scratch_.candidates, ridges));
    if (has_noisy_pads) candidates = without_noisy_pads(row, candidates);
    image_.mark_candidates(candidates);
    clock.book(Stage::peaks);

    const std::span<Word> peaks =
        kernels_.suppress_noise(candidates, image_.view(), thresholds_, room(scratch_.peaks, candidates));
    clock.book(Stage::noise);

    if (has_noisy_pads) darken_noisy_pads(row, peaks);
    image_.add_claims(peaks);
    clock.book(Stage::sharing);

    // A copy, because kernels overwrite what follows a list and the peaks in the margin have yet to be erased.
    const std::span<Word> core_peaks = in_core(peaks);
    const std::span own(room(scratch_.candidates, core_peaks), core_peaks.size());
    std::ranges::copy(core_peaks, own.begin());
    const std::size_t length = own.size() + list_slack;
    std::int32_t* fields = scratch_.fields.reserve(3 * length);
    const MeasuredColumns measured{scratch_.keys.reserve(length), fields, fields + length, fields + 2 * length};
    const std::size_t count = kernels_.measure_peaks(
        own, {image_.view(), thresholds_, {pads, job_.exact_times_from}, lines_.begin, key_origin_}, measured);
    clock.book(Stage::moments);

    hwy::VQSort(measured.keys, own.size(), hwy::SortAscending{});
    write_clusters(measured, count, own);
    if (job_.request.digit_states) write_states(row, in_core(digits), own);
    clock.book(Stage::output);
    image_.erase(digits, peaks);
    clock.book(Stage::image);
    return count;
  }

 private:
  static Word* room(Buffer<Word>& buffer, std::span<const Word> source) {
    return buffer.reserve(source.size() + list_slack);
  }

  [[nodiscard]] std::span<Word> in_core(std::span<Word> list) const {
    return image_.in_lines(list, time_reach, lines_.length() - time_reach);
  }

  std::span<Word> find_ridges(std::span<Word> digits) {
    Word* out = room(scratch_.ridges, digits);
    if (const auto ridges = kernels_.find_ridges(digits, thresholds_, out)) return *ridges;
    hwy::VQSort(digits.data(), digits.size(), hwy::SortAscending{});
    if (const auto ridges = kernels_.find_ridges(digits, thresholds_, out)) return *ridges;
    throw IrregularDigits();  // Two digits share a cell.
  }

  [[nodiscard]] bool is_noisy(int row, int pad) const { return noisy_.is_noisy(row, pad, out_.tile.times.begin); }

  [[nodiscard]] std::span<Word> without_noisy_pads(int row, std::span<Word> candidates) const {
    const auto removed =
        std::ranges::remove_if(candidates, [&](Word word) { return is_noisy(row, image_.pad_of(word)); });
    return {candidates.begin(), removed.begin()};
  }

  void darken_noisy_pads(int row, std::span<Word> peaks) const {
    constexpr Word lower_pad_bits = 0b001'001'001;
    for (Word& peak : peaks) {
      const int pad = image_.pad_of(peak);
      if (is_noisy(row, pad - 1)) peak &= ~lower_pad_bits;
      if (is_noisy(row, pad + 1)) peak &= ~(lower_pad_bits << 2);
    }
  }

  /// The sorted keys give the order in time. The few clusters of equal time are then sorted by their other fields.
  void write_clusters(const MeasuredColumns& measured, std::size_t count, std::span<const Word> peaks) {
    constexpr int index_bits = MeasuredColumns::key_index_bits;
    const std::size_t written = out_.row_starts.back();
    Record* records = out_.clusters.reserve(written + count, written) + written;
    const std::int64_t time_origin = std::int64_t{key_origin_} * position_steps;
    const auto time_at = [keys = measured.keys](std::size_t place) { return keys[place] >> index_bits; };
    std::uint32_t* ties = scratch_.ridges.data();
    std::size_t tie_count = 0;
    std::uint32_t previous_time = MeasuredColumns::rejected;
    for (std::uint32_t place = 0; place < count; ++place) {
      const std::uint32_t time = time_at(place);
      const std::size_t entry = measured.keys[place] & ((1U << index_bits) - 1);
      const std::int32_t charges = measured.charges[entry];
      const std::int32_t shape = measured.shapes[entry];
      records[place] = record_of(
          {time_origin + time, static_cast<std::uint32_t>(measured.pads[entry]), static_cast<std::uint16_t>(charges),
           static_cast<std::uint16_t>(charges >> 16), static_cast<std::uint8_t>(shape),
           static_cast<std::uint8_t>(shape >> 8), static_cast<std::uint8_t>(shape >> 16)},
          peaks[entry]);
      ties[tie_count] = place;
      tie_count += time == previous_time ? 1 : 0;
      previous_time = time;
    }
    std::size_t sorted_until = 0;
    for (const std::size_t place : std::span(ties, tie_count)) {
      if (place < sorted_until || !comes_before(records[place], records[place - 1])) continue;
      std::size_t first = place - 1;
      while (first > 0 && time_at(first - 1) == time_at(place)) --first;
      for (sorted_until = place + 1; sorted_until < count && time_at(sorted_until) == time_at(place);) ++sorted_until;
      std::sort(records + first, records + sorted_until, comes_before);
    }
    if constexpr (std::is_same_v<Record, PackedCluster>) {
      for (std::size_t place = count; place > 0 && time_origin + time_at(place - 1) > PackedCluster::time_mask;
           --place) {
        ++out_.summary.wrapped_clusters;
      }
    }
  }

  [[nodiscard]] Record record_of(const Cluster& cluster, Word peak) const {
    if constexpr (std::is_same_v<Record, TracedCluster>) {
      Window<SharedCell<int>, 2, 2> cells{};
      for (int dt = -2; dt <= 2; ++dt) {
        for (int dp = -2; dp <= 2; ++dp) cells(dp, dt) = image_.shared_cell(peak, dp, dt);
      }
      return {cluster, lines_.begin + image_.line_of(peak), static_cast<std::uint16_t>(image_.pad_of(peak)),
              label_cells_of(cells, thresholds_)};
    } else {
      return as_record<Record>(cluster);
    }
  }

  void write_states(int row, std::span<const Word> digits, std::span<const Word> peaks) {
    for (const Word digit : digits) {
      const Cell cell{sector_, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(image_.pad_of(digit)),
                      lines_.begin + image_.line_of(digit)};
      const bool is_peak = std::ranges::binary_search(peaks, index_of(digit), {}, index_of);
      out_.digit_states.push_back(state_of(cell, static_cast<int>(digit & payload_mask),
                                           image_.shared_cell(digit, 0, 0), image_.is_candidate(digit), is_peak));
    }
  }

  const Job& job_;
  std::uint8_t sector_;
  const Kernels& kernels_;
  const Thresholds& thresholds_;
  const NoisyPads& noisy_;
  Scratch& scratch_;
  RowImage& image_;
  TileClusters<Record>& out_;
  TimeRange lines_;
  int key_origin_;
};

}  // namespace

template <class Record>
void cluster_tile(const SectorJob& job, const NoisyPads& noisy, TileClusters<Record>& out) {
  out.clock = StageClock(job.job.request.stage_times);
  const auto scratch = job.workspace.scratch.borrow();
  const RouteCounts counts = job.route(out.tile, out.tile.times.with_margins(), scratch->buckets);
  out.summary = {.suppressed_digits = counts.suppressed, .saturated_digits = counts.saturated};
  out.row_starts.assign(1, 0);
  out.digit_states.clear();
  out.clock.book(Stage::routing);

  TileClusterer<Record> clusterer(job, noisy, *scratch, out);
  for (int row = 0; row < std::ssize(scratch->buckets); ++row) {
    const std::span<Word> digits = scratch->buckets[row].words();
    out.row_starts.push_back(out.row_starts.back() + (digits.empty() ? 0 : clusterer.cluster_row(row, digits)));
  }
}

template void cluster_tile(const SectorJob&, const NoisyPads&, TileClusters<Cluster>&);
template void cluster_tile(const SectorJob&, const NoisyPads&, TileClusters<PackedCluster>&);
template void cluster_tile(const SectorJob&, const NoisyPads&, TileClusters<TracedCluster>&);

}  // namespace driftline::tpc::cpu
