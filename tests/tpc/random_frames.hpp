#pragma once

#include <algorithm>
#include <map>

#include "driftline/tpc/cluster_finder.hpp"
#include "sim/random.hpp"
#include "support.hpp"

namespace driftline::tpc {

using sim::Random;

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(static_cast<int>(choices.size()))];
}

inline Geometry random_geometry(Random& random) {
  std::vector<PadRow> rows(one_of(random, {1, 2, 5, 24}));
  for (PadRow& row : rows)
    row.pads = 1 + random.below(one_of(random, {4, 40, 40, 300, rows.size() < 3 ? max_pads_per_row : 70}));
  return Geometry(rows);
}

inline Settings random_settings(Random& random) {
  return {.pedestal = one_of(random, {0.0F, 0.0F, 0.0F, 1.5F}),
          .threshold = one_of(random, {0.0F, 0.0F, 0.0F, 2.0F}),
          .charge_scale = one_of(random, {1.0F, 1.0F, 0.3F, 4.0F}),
          .q_max_cutoff = one_of(random, {0, 3, 9}),
          .valley_depth = one_of(random, {0, 2, 10, 255}),
          .valley_relative_depth = random.below(256),
          .inner_threshold = one_of(random, {0, 0, 2, 12}),
          .q_tot_cutoff = one_of(random, {0, 5, 40}),
          .q_max_cutoff_single_time = one_of(random, {0, 20}),
          .q_max_cutoff_single_pad = one_of(random, {0, 20}),
          .min_split_cells = random.below(4),
          .time_shift = one_of(random, {0.0F, 0.0F, 2.3F, -1.5F, -65536.0F, 200.7F}),
          .edge_rule = one_of(random, {EdgeRule::o2_2024, EdgeRule::one_pad, EdgeRule::two_pads}),
          .disable_noisy_pad_filter = random.chance(0.3),
          .noisy_hits_per_1000_bins = one_of(random, {0, 500, 900}),
          .noisy_run_length = one_of(random, {0, 6, 200}),
          .noisy_saturation = one_of(random, {0, 700}),
          .noisy_first_fragment_only = random.chance(0.4),
          .noisy_blind_spots = random.chance(0.3),
          .fragment_length = one_of(random, {20, 100, 1000}),
          .last_time_bin = one_of(random, {-1, -1, -1, 300})};
}

/// With a cut in time, and the tail filter or a rebinning.
inline Settings with_random_stages(Settings settings, Random& random) {
  settings.cut_time_bin = one_of(random, {0, 0, 0, 95, 400});
  settings.rebin_time = one_of(random, {1, 1, 1, 1, 2, 3, 8});
  settings.hip_tail_filter = settings.rebin_time == 1 && random.chance(0.8);
  settings.hip_tail_minimum = one_of(random, {1023, 1023, 300, 40});
  settings.hip_tail_threshold = one_of(random, {100, 100, 5, 400});
  settings.hip_tail_alpha = one_of(random, {0.5F, 0.5F, 0.03F, 1.0F});
  return settings;
}

inline Calibration random_calibration(Random& random, const Geometry& geometry) {
  Calibration calibration;
  const double gain_share = one_of(random, {0.0, 0.5});
  const double pedestal_share = one_of(random, {0.0, 0.0, 0.5});
  for (int row = 0; row < geometry.rows(); ++row) {
    for (int pad = 0; pad < geometry.pads(row); ++pad) {
      const Pad address{0, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad)};
      if (random.chance(gain_share))
        calibration.gains.push_back({address, static_cast<float>(random.uniform(-0.2, 2.2))});
      if (random.chance(pedestal_share))
        calibration.pedestals.push_back({address, static_cast<float>(random.uniform(-1, 4))});
    }
  }
  return calibration;
}

/// Patches of any density, with many ties, zeros and extremes, at times that stress the floats and the wrap.
inline std::vector<std::pair<Cell, float>> random_digits(Random& random, const Geometry& geometry) {
  std::map<Cell, float> cells;
  const int start = one_of(random, {0, 0, 0, 131'000, 262'000, 524'100, 17'000'000, max_time_bin - 700});
  for (int patch = random.below(12); patch >= 0; --patch) {
    const auto sector = one_of<std::uint8_t>(random, {0, 0, 0, 7});
    const auto row = static_cast<std::uint16_t>(random.below(geometry.rows()));
    const int length = one_of(random, {3, 30, 450});
    const int first_time = start + random.below(701 - length) * random.below(2);
    const int width = std::min(geometry.pads(row), 1 + random.below(2000 / length));
    const int first_pad = random.below(2) * (geometry.pads(row) - width);
    const double density = one_of(random, {0.05, 0.3, 0.7, 1.0});
    const double scale = one_of(random, {0.25, 1.0, 3.0, 20.0, 170.0});
    for (int cell = 0; cell < width * length; ++cell) {
      if (!random.chance(density)) continue;
      const double charge = random.chance(0.5) ? random.below(8) : 3 * random.exponential();
      cells[{sector, row, static_cast<std::uint16_t>(first_pad + cell % width), first_time + cell / width}] =
          static_cast<float>(scale * charge);
    }
  }
  return {cells.begin(), cells.end()};
}

/// By row and pad; by time, row and pad; nearly so; shuffled; and by time alone.
inline std::vector<Digits> in_several_orders(std::vector<std::pair<Cell, float>> cells, bool labelled, Random& random) {
  std::vector<Digits> orders;
  const auto keep = [&] {
    Digits& digits = orders.emplace_back();
    if (labelled) digits.labels.offsets = {0};
    for (const auto& [cell, charge] : cells) {
      digits.add(cell, charge);
      if (!labelled) continue;
      for (int label = 0; label < (cell.pad + cell.time) % 3; ++label)
        digits.labels.values.push_back((cell.pad * 7 + cell.time % 5 + label) % 23);
      digits.labels.offsets.push_back(std::ssize(digits.labels.values));
    }
  };
  const auto sort_by_time = [&] {
    std::ranges::stable_sort(cells, {}, [](const auto& d) { return std::pair(d.first.sector, d.first.time); });
  };
  keep();
  sort_by_time();
  keep();
  if (cells.size() > 1) {  // One digit out of place must be noticed wherever it is.
    std::swap(cells[random.below(static_cast<int>(cells.size()))], cells[random.below(static_cast<int>(cells.size()))]);
    keep();
  }
  for (int left = static_cast<int>(cells.size()); left > 1; --left)
    std::swap(cells[left - 1], cells[random.below(left)]);
  keep();
  sort_by_time();
  keep();
  return orders;
}

template <class Record>
void expect_same(const BasicResult<Record>& found, const BasicResult<Record>& expected) {
  EXPECT_TRUE(found.summary == expected.summary) << found.summary.text() << " instead of " << expected.summary.text();
  EXPECT_TRUE(found.noisy_pads == expected.noisy_pads);
  EXPECT_TRUE(found.digit_states == expected.digit_states);
  EXPECT_TRUE(found.windows == expected.windows);
  EXPECT_TRUE(found.rows == expected.rows);
}

}  // namespace driftline::tpc
