#include "driftline/sim/tpc/simulation.hpp"

#include <algorithm>
#include <format>
#include <numeric>
#include <set>
#include <tuple>

#include "core/executor.hpp"
#include "core/progress_meter.hpp"
#include "driftline/error.hpp"
#include "sim/tpc/signal.hpp"

namespace driftline::sim {
namespace {

constexpr float largest_adc = 1023;
constexpr float adc_steps = 4;
constexpr float least_labelled_charge = 0.5;
constexpr std::uint64_t track_streams = tpc::max_rows;  ///< The streams before it are the rows'.
constexpr double most_digits = 1e9;
constexpr double most_cells_per_row = 3e8;

struct Contribution {
  std::size_t cell;
  float charge;
  int track;
};

/// Adds noise, suppresses zeros and rounds to the ADC's steps.
tpc::Digits digitise(std::span<const float> adc, std::vector<Contribution> contributions, const tpc::Pad& address,
                     std::size_t pads, const TpcSettings& settings, Random& random) {
  tpc::Digits digits;
  std::ranges::sort(contributions, {}, [](const Contribution& c) { return std::tuple(c.cell, -c.charge, c.track); });
  auto contribution = contributions.begin();
  tpc::LabelLists& labels = digits.labels;
  labels.offsets = {0};
  for (std::size_t cell = 0; cell < adc.size(); ++cell) {
    const float charge = adc[cell] + settings.noise * random.normal();
    if (charge < settings.threshold) continue;
    digits.add({address.sector, address.row, static_cast<std::uint16_t>(cell % pads), static_cast<int>(cell / pads)},
               std::round(std::min(charge, largest_adc) * adc_steps) / adc_steps);
    if (!settings.labels) continue;
    for (; contribution != contributions.end() && contribution->cell <= cell; ++contribution) {
      const auto own = std::span(labels.values).subspan(labels.offsets.back());
      if (contribution->cell == cell && std::ranges::count(own, contribution->track) == 0)
        labels.values.push_back(contribution->track);
    }
    labels.offsets.push_back(std::ssize(labels.values));
  }
  return digits;
}

/// What calibration leaves of the differences between pads. The truth does not know of it.
void scatter_pad_gains(std::span<float> adc, std::size_t pads, float spread, Random& random) {
  for (std::size_t pad = 0; pad < pads; ++pad) {
    const float gain = std::exp(spread * random.normal());
    for (std::size_t cell = pad; cell < adc.size(); cell += pads) adc[cell] *= gain;
  }
}

/// One row's digits, by time and pad, and its crossings.
TpcFrame simulate_row(const tpc::PadRow& row, const tpc::Pad& address, std::span<const Helix> tracks, int noisy_pads,
                      const TpcSettings& settings, Random random) {
  TpcFrame frame;
  const std::size_t pads = row.pads;
  std::vector<float> adc(pads * settings.time_bins);
  std::vector<Contribution> contributions;
  const Shaper shaper(settings.shaping);
  for (const Passage& passage : passages_through(row, tracks)) {
    const double mean_time = Signal::mean_time(tracks[passage.track], passage, shaper);
    if (mean_time < -Signal::reach || mean_time > settings.time_bins + Signal::reach) continue;
    const Response response(settings, Random{settings.seed, address.sector, track_streams + passage.track});
    const Signal signal(row, tracks[passage.track], passage, response, shaper, random);
    signal.for_each_cell([&](int pad, int time, float charge) {
      if (pad < 0 || pad >= row.pads || time < 0 || time >= settings.time_bins) return;
      adc[time * pads + pad] += charge;
      if (settings.labels && charge >= least_labelled_charge)
        contributions.push_back({time * pads + pad, charge, passage.track});
    });
    if (mean_time < -1 || mean_time > settings.time_bins) continue;
    truth::RowPosition& position = frame.truth.emplace_back(signal.truth()).position;
    position.sector = address.sector;
    position.row = address.row;
  }
  if (settings.pad_gain_spread > 0) scatter_pad_gains(adc, pads, settings.pad_gain_spread, random);
  for (int noisy = 0; noisy < noisy_pads; ++noisy) {
    const auto baseline = static_cast<float>(random.uniform(2, 8));
    for (std::size_t cell = random.below(row.pads); cell < adc.size(); cell += pads)
      adc[cell] += baseline + 2 * random.normal();
  }

  frame.digits = digitise(adc, std::move(contributions), address, pads, settings, random);
  return frame;
}

/// The tracks per time bin that give the wanted occupancy, from trials on a sample of the rows.
double calibrate_rate(std::span<const tpc::PadRow> rows, TpcSettings trial, const Executor& executor) {
  trial.time_bins = static_cast<int>(std::clamp(100 / trial.occupancy, 1000.0F, 10000.0F));
  trial.labels = false;
  trial.seed = 0;
  const std::size_t sample = std::min<std::size_t>(rows.size(), 8);
  // Signals overlap at random, so the logarithm of the share of empty cells is linear in the rate.
  const auto coverage = [&](double rate) {
    Random random{0};
    const std::vector<Helix> tracks = make_tracks(rows, trial, rate, random);
    std::vector<double> fired(sample);
    std::vector<double> cells(sample);
    executor.for_each(sample, [&](std::size_t index) {
      const tpc::PadRow& row = rows[(2 * index + 1) * rows.size() / (2 * sample)];
      fired[index] = static_cast<double>(simulate_row(row, {}, tracks, 0, trial, Random{0, index}).digits.size());
      cells[index] = static_cast<double>(row.pads) * trial.time_bins;
    });
    return -std::log1p(-std::reduce(fired.begin(), fired.end()) / std::reduce(cells.begin(), cells.end()));
  };
  const double from_noise = coverage(0);
  const double wanted = -std::log1p(-trial.occupancy) - from_noise;
  if (wanted <= 0) return 0;
  const tpc::PadRow& middle = rows[rows.size() / 2];
  double rate = 0.1 * wanted * middle.pads;
  for (int round = 0; round < 2; ++round) rate *= wanted / std::max(coverage(rate) - from_noise, wanted / 10);
  return rate;
}

/// Interleaves the rows of a sector by time.
void append_sector(std::span<const TpcFrame> rows, const TpcSettings& settings, TpcFrame& frame) {
  std::vector<std::size_t> next(rows.size());
  tpc::LabelLists& labels = frame.digits.labels;
  for (int time = 0; time < settings.time_bins; ++time) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const tpc::DigitView digits = rows[row].digits.view();
      for (std::size_t& digit = next[row]; digit < digits.size() && digits.time[digit] == time; ++digit) {
        frame.digits.add(digits.cell(digit), digits.charge[digit]);
        if (!settings.labels) continue;
        std::ranges::copy(rows[row].digits.labels[digit], std::back_inserter(labels.values));
        labels.offsets.push_back(std::ssize(labels.values));
      }
    }
  }
  for (const TpcFrame& row : rows) frame.truth.insert(frame.truth.end(), row.truth.begin(), row.truth.end());
}

void require_feasible(const tpc::Geometry& geometry, TpcSettings& settings) {
  for (const Setting& setting : describe(settings)) setting.check();
  for (const int sector : settings.sectors) {
    if (sector >= 0 && sector < geometry.sectors()) continue;
    throw InputError(std::format("there is no sector {}: the geometry has 0 to {}", sector, geometry.sectors() - 1));
  }
  const double bins = settings.time_bins;
  const double digits =
      bins * geometry.pads_per_sector() * settings.occupancy * static_cast<double>(settings.sectors.size());
  if (digits > most_digits || bins * geometry.longest_row() > most_cells_per_row) {
    throw InputError(
        std::format("the simulation makes up to {:.0f} digits and {:.0f} cells in a row; ask for fewer time bins",
                    most_digits, most_cells_per_row));
  }
}

TpcFrame empty_frame(const TpcSettings& settings) {
  TpcFrame frame;
  if (settings.labels) frame.digits.labels.offsets = {0};
  return frame;
}

/// Hands `take` the rows of each sector in turn.
void simulate_rows(const tpc::Geometry& geometry, const TpcSettings& settings, int threads, const Progress& progress,
                   const std::function<void(std::span<const TpcFrame>)>& take) {
  const Executor executor(threads);
  const std::vector<tpc::PadRow> rows = rows_with_lengths(geometry);
  const std::set<std::uint8_t> sectors(settings.sectors.begin(), settings.sectors.end());
  const double rate = calibrate_rate(rows, settings, executor);
  ProgressMeter meter(progress, sectors.size() * rows.size());
  for (const std::uint8_t sector : sectors) {
    Random random{settings.seed, sector};
    const std::vector<Helix> tracks = make_tracks(rows, settings, rate, random);
    std::vector<int> noisy_pads(rows.size());
    for (int pad = 0; pad < settings.noisy_pads; ++pad) ++noisy_pads[random.below(geometry.rows())];
    std::vector<TpcFrame> parts(rows.size());
    executor.for_each(rows.size(), [&](std::size_t row) {
      parts[row] = simulate_row(rows[row], {sector, static_cast<std::uint16_t>(row), 0}, tracks, noisy_pads[row],
                                settings, Random{settings.seed, sector, row});
      meter.advance(1);
    });
    take(parts);
  }
}

}  // namespace

std::vector<Setting> describe(TpcSettings& settings) {
  return {
      {settings.seed, {"seed", "", 0, UINT32_MAX, "", "The same seed gives the same frame"}},
      {settings.occupancy, {"occupancy", "", 0.0001, 0.9, "", "About this share of the cells fires"}},
      {settings.time_bins, {"time_bins", "", 1, 2e6, "time bins", "The length of the frame"}},
      {settings.looper_fraction, {"looper_fraction", "", 0, 1, "", "The share of tracks that curl along the field"}},
      {settings.noise, {"noise", "", 0, 100, "ADC", "The electronics' noise"}},
      {settings.threshold, {"threshold", "", 0.25, 1023, "ADC", "Zero suppression keeps charges from this on"}},
      {settings.noisy_pads, {"noisy_pads", "", 0, 10000, "", "Pads per sector with a raised, restless baseline"}},
      {settings.labels, {"labels", "", 0, 1, "", "Give each digit the tracks behind it"}},
      {settings.momentum, {"momentum", "", 0.2, 100, "", "Scales the spectrum; slow tracks cross the rows at a slant"}},
      {settings.collisions,
       {"collisions", "", 1, 100, "per cm", "Those of a minimum-ionising track that free electrons"}},
      {settings.landau_tail,
       {"landau_tail", "", 0, 2, "", "This share, over n, of the collisions free n electrons or more"}},
      {settings.gain, {"gain", "", 0.1, 100, "ADC", "The mean charge of one electron"}},
      {settings.diffusion, {"diffusion", "", 0, 3, "", "Relative to that of ALICE's gas"}},
      {settings.pad_response, {"pad_response", "", 0.01, 1, "pads", "The width of one electron's avalanche"}},
      {settings.spread,
       {"spread", "", 0, 0.5, "", "Gain, diffusion and pad response vary by this share from track to track"}},
      {settings.shaping, {"shaping", "", 0.75, 4, "", "The shaper's peaking time, relative to ALICE's 0.8 time bins"}},
      {settings.pad_gain_spread, {"pad_gain_spread", "", 0, 0.5, "", "The gain varies by this share from pad to pad"}},
  };
}

TpcFrame simulate_tpc(const tpc::Geometry& geometry, TpcSettings settings, int threads, const Progress& progress) {
  require_feasible(geometry, settings);
  TpcFrame frame = empty_frame(settings);
  simulate_rows(geometry, settings, threads, progress, [&](auto rows) { append_sector(rows, settings, frame); });
  return frame;
}

void simulate_tpc_by_sector(const tpc::Geometry& geometry, TpcSettings settings,
                            const std::function<void(TpcFrame)>& take, int threads, const Progress& progress) {
  require_feasible(geometry, settings);
  simulate_rows(geometry, settings, threads, progress, [&](auto rows) {
    TpcFrame sector = empty_frame(settings);
    append_sector(rows, settings, sector);
    take(std::move(sector));
  });
}

}  // namespace driftline::sim
