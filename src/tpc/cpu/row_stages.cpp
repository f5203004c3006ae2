#include "tpc/cpu/row_stages.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace driftline::tpc::cpu {
namespace {

/// Near the latest times O2's floats are 128 bins apart, so a cluster's time can lie well before its tile.
constexpr int key_headroom = 256;

Word* room(Buffer<Word>& buffer, std::span<const Word> source) { return buffer.reserve(source.size() + list_slack); }

}  // namespace

RowStages::RowStages(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch, const Tile& tile,
                     StageClock& clock)
    : call_(call.whole),
      sector_(call.sector.number),
      kernels_(call.workspace.kernels),
      thresholds_(call.whole.setup.thresholds),
      noisy_(noisy),
      scratch_(scratch),
      image_(scratch.image),
      clock_(clock),
      first_time_(tile.times.begin),
      lines_(tile.times.with_margins(call.whole.setup.time_margin)),
      key_origin_(lines_.begin - static_cast<int>(thresholds_.time_shift) - key_headroom) {}

std::span<Word> RowStages::find_peaks(int row, std::span<Word> digits) {
  const bool has_noisy_pads = noisy_.has_any(row, first_time_);
  const std::span<Word> ridges = find_ridges(digits);
  clock_.book(Stage::peaks);
  image_.draw(digits, lines_.length(), call_.setup.geometry.pads(row));
  clock_.book(Stage::image);

  std::span<Word> candidates = kernels_.find_candidates(ridges, image_.view(), room(scratch_.candidates, ridges));
  if (has_noisy_pads) candidates = without_noisy_pads(row, candidates);
  image_.mark_candidates(candidates);
  clock_.book(Stage::peaks);

  const auto choose = call_.suppresses_noise() ? kernels_.suppress_noise : kernels_.keep_all;
  claiming_peaks_ = choose(candidates, image_.view(), thresholds_, room(scratch_.peaks, candidates));
  clock_.book(Stage::noise);

  if (has_noisy_pads) darken_noisy_pads(row, claiming_peaks_);
  image_.add_claims(claiming_peaks_);
  clock_.book(Stage::sharing);

  // A copy, because kernels overwrite what follows a list and the peaks in the margin have yet to be erased.
  const std::span<Word> core_peaks = in_core(claiming_peaks_);
  const std::span own(room(scratch_.candidates, core_peaks), core_peaks.size());
  std::ranges::copy(core_peaks, own.begin());
  return own;
}

std::pair<MeasuredColumns, std::size_t> RowStages::measure(int row, std::span<Word> peaks) {
  const std::size_t length = peaks.size() + list_slack;
  std::int32_t* fields = scratch_.fields.reserve(3 * length);
  const MeasuredColumns measured{scratch_.keys.reserve(length), fields, fields + length, fields + 2 * length};
  const RowFacts facts{call_.setup.geometry.pads(row), call_.exact_times_from};
  const std::size_t count =
      kernels_.measure_peaks(peaks, {image_.view(), thresholds_, facts, lines_.begin, key_origin_}, measured);
  clock_.book(Stage::moments);
  return {measured, count};
}

std::uint32_t RowStages::label_cells(Word peak) const {
  Neighbourhood<SharedCell<int>, 2, 2> cells{};
  for (int dt = -2; dt <= 2; ++dt) {
    for (int dp = -2; dp <= 2; ++dp) cells(dp, dt) = image_.shared_cell(peak, dp, dt);
  }
  return label_cells_of(cells, thresholds_);
}

void RowStages::write_states(int row, std::span<Word> digits, std::span<const Word> peaks,
                             std::vector<DigitState>& states) const {
  for (const Word digit : in_core(digits)) {
    const Cell cell{sector_, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(image_.pad_of(digit)),
                    lines_.begin + image_.line_of(digit)};
    const bool is_peak = std::ranges::binary_search(peaks, index_of(digit), {}, index_of);
    states.push_back(state_of(cell, static_cast<int>(digit & payload_mask), image_.shared_cell(digit, 0, 0),
                              image_.is_candidate(digit), is_peak));
  }
}

void RowStages::erase(std::span<const Word> digits) {
  image_.erase(digits, claiming_peaks_);
  clock_.book(Stage::image);
}

std::span<Word> RowStages::in_core(std::span<Word> list) const {
  return image_.in_lines(list, call_.setup.time_margin, lines_.length() - call_.setup.time_margin);
}

std::span<Word> RowStages::find_ridges(std::span<Word> digits) {
  Word* out = room(scratch_.ridges, digits);
  if (const auto ridges = kernels_.find_ridges(digits, thresholds_, out)) return *ridges;
  hwy::VQSort(digits.data(), digits.size(), hwy::SortAscending{});
  if (const auto ridges = kernels_.find_ridges(digits, thresholds_, out)) return *ridges;
  throw IrregularDigits();  // Two digits share a cell.
}

std::span<Word> RowStages::without_noisy_pads(int row, std::span<Word> candidates) const {
  const auto removed =
      std::ranges::remove_if(candidates, [&](Word word) { return is_noisy(row, image_.pad_of(word)); });
  return {candidates.begin(), removed.begin()};
}

void RowStages::darken_noisy_pads(int row, std::span<Word> peaks) const {
  constexpr Word lower_pad_bits = 0b001'001'001;
  for (Word& peak : peaks) {
    const int pad = image_.pad_of(peak);
    if (is_noisy(row, pad - 1)) peak &= ~lower_pad_bits;
    if (is_noisy(row, pad + 1)) peak &= ~(lower_pad_bits << 2);
  }
}

}  // namespace driftline::tpc::cpu
