// Inputs at the limits of the GPU's tiles, buckets and page parser.
#include "tpc/gpu/reciprocals.hpp"
#include "tpc/random_frames.hpp"
#include "tpc/raw_support.hpp"

namespace driftline::tpc {
namespace {

void expect_same_on_gpus(const Geometry& geometry, const Settings& settings, const raw::Listed& list,
                         const Networks& networks = {}) {
  const Digits digits = raw::digits_of(list);
  const auto find_on = [&](const Execution& execution) {
    return ClusterFinder(geometry, settings, {}, execution, networks).find(digits.view(), {.digit_states = true});
  };
  const Result expected = find_on({});
  EXPECT_GT(expected.summary.clusters, 0);
  for (const Execution& execution : gpu_forms()) expect_same(find_on(execution), expected);
}

/// Every cell of one row.
template <class ChargeAt>
raw::Listed full_row(int pads, int time_bins, ChargeAt charge_at) {
  raw::Listed list;
  for (int time = 0; time < time_bins; ++time) {
    for (int pad = 0; pad < pads; ++pad) list.emplace_back(0, time, 0, pad, charge_at(pad, time));
  }
  return list;
}

TEST(TpcKernels, ReciprocalsDivideEveryChargeExactly) {
  on_gpu::Reciprocals reciprocals{};
  for (int parts = 0; parts < on_gpu::Reciprocals::count; ++parts) {
    reciprocals.prepare(parts);
    for (int charge = 0; charge <= max_charge; ++charge)
      ASSERT_EQ(reciprocals.divide(charge, parts), divide_among(charge, parts)) << charge << " / " << parts;
  }
}

TEST(TpcKernels, ATileMayBeFullOfSaturatedPeaks) {
  for (const int shift : {0, 1}) {
    const auto charge_at = [&](int pad, int time) { return pad % 2 == shift && time % 2 == shift ? 2000.0F : 1023.0F; };
    expect_same_on_gpus(Geometry::rectangular(1, 300), {.disable_noisy_pad_filter = true},
                        full_row(300, 140, charge_at));
  }
}

TEST(TpcKernels, EightPeaksMayShareACell) {
  // Each cell in the middle of a ring of peaks, across the borders of the tiles too.
  const auto charge_at = [](int pad, int time) {
    return pad % 2 == 0 && time % 2 == 0 && (pad % 4 != 0 || time % 4 != 0) ? 2000.0F : 1023.0F;
  };
  expect_same_on_gpus(Geometry::rectangular(1, 160), {.disable_noisy_pad_filter = true}, full_row(160, 80, charge_at));
}

TEST(TpcKernels, RegressedClustersSeeTheirNeighboursInOtherTiles) {
  raw::Listed list;
  // The neighbour is so faint that its share is nothing.
  for (const auto& [time, pad, charge] : {std::tuple(63, 143, 90.0F), {64, 144, 0.0625F}, {65, 145, 90.0F}})
    list.emplace_back(0, time, 0, pad, charge);
  Networks networks = Networks::shipped();
  networks.classifier = networks.pair_regressor = {};
  for (const bool shares : {false, true}) {
    Settings settings = networks.adapt();
    settings.neural.share_charges = shares;
    expect_same_on_gpus(Geometry::rectangular(1, 160), settings, list, networks);
  }
}

TEST(TpcKernels, ARunOfHitsCountsAcrossSlabs) {
  // Runs start at every place in a slab. Of four pads, one has a run just long enough, two one less, and one a gap.
  for (const int length : {5, 64, 65, 150}) {
    SCOPED_TRACE(length);
    const auto charge_at = [&](int pad, int time) {
      const int since_start = time - pad / 4;
      const bool has_gap = pad % 4 == 2 && since_start == length / 2;
      return since_start >= 0 && since_start < length - pad % 2 && !has_gap ? 9.0F : 0.0F;
    };
    const Digits digits = raw::digits_of(full_row(264, 220, charge_at));
    std::vector<Pad> expected;
    for (std::uint16_t pad = 0; pad < 264; pad += 4) expected.push_back({0, 0, pad});
    for (const Execution& execution : gpu_forms()) {
      const ClusterFinder finder(Geometry::rectangular(1, 264), {.noisy_run_length = length}, {}, execution);
      EXPECT_TRUE(finder.find(digits.view()).noisy_pads == expected);
    }
  }
}

TEST(TpcKernels, MoreDuplicatesThanABucketCanRankAreNamed) {
  const Digits digits = raw::digits_of(raw::Listed(70'000, {0, 5, 0, 3, 9.0F}));
  for (const Execution& execution : gpu_forms()) {
    const ClusterFinder finder(Geometry::rectangular(1, 8), {}, {}, execution);
    EXPECT_THAT([&] { return finder.find(digits.view()); }, refuses_with("a duplicate"));
  }
}

class PagesOnTheGpu : public raw::EveryFormat {
 protected:
  /// The clusters and digits, or else the error.
  static std::pair<Result, std::string> outcome_of(const ClusterFinder& finder, const raw::File& file) {
    try {
      const raw::PageIndex index = raw::index_pages(file);
      Result found;
      finder.find_in_pages(found, {&index, raw::pages_in(file), &raw::test_map()}, {.digit_states = true});
      return {found, ""};
    } catch (const raw::PageError& error) {
      return {{}, error.what()};
    }
  }

  /// Whether the file is refused.
  [[nodiscard]] bool expect_same_outcome(const raw::File& file) const {
    const auto [expected, expected_error] = outcome_of(on_cpu_, file);
    const auto [found, error] = outcome_of(on_gpu_, file);
    EXPECT_EQ(error, expected_error);
    expect_same(found, expected);
    return !expected_error.empty();
  }

 private:
  ClusterFinder on_cpu_{Geometry::alice(), {}, {}, {.threads = 1}};
  ClusterFinder on_gpu_{Geometry::alice(), {}, {}, gpu_forms().back()};
};
INSTANTIATE_TEST_SUITE_P(Tpc, PagesOnTheGpu, raw::EveryFormat::formats(), raw::EveryFormat::name);

TEST_P(PagesOnTheGpu, MayHoldFewFullBlocksOrManyNearlyEmptyOnes) {
  for (const raw::Patch& patch : {raw::Patch{3, 140, 12, 55, 20, 1.0}, raw::Patch{3, 140, 12, 0, 900, 0.004}})
    EXPECT_FALSE(expect_same_outcome(raw::encoded(raw::random_digits(GetParam(), patch), {GetParam()})));
}

TEST_P(PagesOnTheGpu, MayBeDamagedInAnyBlock) {
  // So sparse that most bytes are headers, and a page has more blocks than a warp has lanes.
  const raw::File sound = raw::encoded(raw::random_digits(GetParam(), {3, 0, 8, 0, 100, 0.01}), {GetParam(), 0, true});
  const raw::Page page = raw::pages_of(sound).front();
  Random random{5, static_cast<std::uint64_t>(GetParam())};
  int refusals = 0;
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    raw::File file = sound;
    file[page.payload_begin + random.below(page.payload_end - page.payload_begin)] ^= 1 << random.below(8);
    refusals += expect_same_outcome(file) ? 1 : 0;
  }
  EXPECT_THAT(refusals, testing::AllOf(testing::Gt(5), testing::Lt(95)));
}

}  // namespace
}  // namespace driftline::tpc
