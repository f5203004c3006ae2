// Digits, calibrations and settings that would give a wrong result without a word.
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/cluster_stream.hpp"
#include "tpc/raw_support.hpp"
#include "tpc/scripted_runner.hpp"

namespace driftline::tpc {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Every cell of the first pads of row 0, in each sector given.
Digits lit_pads(int pads, int time_bins, float charge, std::initializer_list<std::uint8_t> sectors = {0}) {
  Digits digits;
  for (const std::uint8_t sector : sectors) {
    for (int time = 0; time < time_bins; ++time) {
      for (int pad = 0; pad < pads; ++pad) digits.add({sector, 0, static_cast<std::uint16_t>(pad), time}, charge);
    }
  }
  return digits;
}

/// Every form and a stream must agree on it.
Summary agreed_summary(const Digits& digits, const Geometry& geometry, const Settings& settings = {},
                       const Calibration& calibration = {}, const Networks& networks = {}) {
  const ClusterFinder finder(geometry, settings, calibration, {}, networks);
  ClusterStream stream(finder);
  Summary summary = stream.add_digits(digits.view()).summary;
  summary += stream.finish().summary;
  for (const Execution& execution : every_form()) {
    EXPECT_EQ(ClusterFinder(geometry, settings, calibration, execution, networks).find(digits.view()).summary, summary)
        << name_of(execution);
  }
  return summary;
}

std::vector<std::string> warnings_of_setup(const Settings& settings, const Networks& networks = {}) {
  return agreed_summary({}, Geometry::rectangular(1, 8), settings, {}, networks).warnings();
}

nn::Model constant_network(std::size_t outputs) {
  return scripted({1, 346, outputs}, [outputs](auto) { return std::vector<float>(outputs); });
}

TEST(TpcWarnings, AToyFrameRaisesNoneUntilItsChargesAreInOtherUnits) {
  const Geometry geometry = Geometry::rectangular(8, 40);
  const Digits digits = sim::simulate_tpc(geometry, {.occupancy = 0.25F, .time_bins = 250}).digits;
  const auto warnings = [&](const Settings& settings) { return agreed_summary(digits, geometry, settings).warnings(); };
  EXPECT_THAT(warnings({}), IsEmpty());
  EXPECT_THAT(warnings({.charge_scale = 64}), ElementsAre(AllOf(HasSubstr("saturated"), HasSubstr("charge_scale"))));
  EXPECT_THAT(warnings({.charge_scale = 0.001F}),
              ElementsAre(AllOf(HasSubstr("no cluster"), HasSubstr("charge_scale"))));
  EXPECT_THAT(warnings({.pedestal = 2000}), ElementsAre(HasSubstr("all were suppressed")));
}

TEST(TpcWarnings, NoisyPadsAreNamedOnlyWhenTheyPrevail) {
  const Settings every_fragment{.noisy_first_fragment_only = false};
  const Summary most = agreed_summary(lit_pads(6, 2500, 70, {0, 4}), Geometry::rectangular(1, 10), every_fragment);
  EXPECT_EQ(most.pads_in_noisy_sectors, 20);
  EXPECT_THAT(most.warnings(), ElementsAre(AllOf(HasSubstr("12 noisy pads"), HasSubstr("pedestal"))));
  EXPECT_THAT(agreed_summary(lit_pads(2, 300, 70), Geometry::rectangular(1, 10)).warnings(), IsEmpty());
  EXPECT_THAT(agreed_summary(lit_pads(120, 300, 70), Geometry::rectangular(9, 120)).warnings(),
              ElementsAre(HasSubstr("more pads than there are clusters")));
}

TEST(TpcWarnings, ClampedGainsCountOnceOverFrames) {
  const Calibration calibration{.gains = {{{0, 0, 0}, 3}, {{0, 0, 1}, 2}, {{0, 0, 2}, 0}, {{1, 0, 3}, -1}}};
  Summary summary = agreed_summary(lit_pads(1, 1, 40), Geometry::rectangular(1, 8), {}, calibration);
  summary += Summary(summary);
  EXPECT_EQ(summary.text(), "2 clusters from 2 digits; 2 clamped gains");
  EXPECT_THAT(summary.warnings(), ElementsAre(HasSubstr("clamped 2 gains")));
}

TEST(TpcCalibration, OneListServesEverySector) {
  const Calibration calibration{{{{0, 0, 0}, 1.5F}}, {{{0, 0, 0}, 70}}, true, true};
  const Digits digits = lit_pads(1, 1, 110, {0, 7, 255});
  for (const Execution& execution : every_form()) {
    const Result result = ClusterFinder(Geometry::rectangular(1, 8), {}, calibration, execution).find(digits.view());
    ASSERT_EQ(result.rows.size(), 3);
    for (const auto& row : result.rows) EXPECT_EQ(row.clusters.at(0).q_tot, 60) << name_of(execution);
  }
}

TEST(TpcWarnings, IdleSettingsAreNamedWithTheirReason) {
  EXPECT_THAT(warnings_of_setup({.neural = {.window_rows = 1, .class_threshold = 0.9F}}),
              ElementsAre("settings window_rows, class_threshold are idle: the finder has no networks"));
  EXPECT_THAT(warnings_of_setup({.disable_noisy_pad_filter = true, .noisy_run_length = 5}),
              ElementsAre("setting noisy_run_length is idle: disable_noisy_pad_filter is true"));
  EXPECT_THAT(warnings_of_setup({.q_max_cutoff = 9, .q_max_cutoff_single_time = 10, .q_max_cutoff_single_pad = 9}),
              ElementsAre(HasSubstr("setting q_max_cutoff_single_pad is idle")));
  const Settings strict{.neural = {.class_threshold = 0.9F}};
  EXPECT_THAT(warnings_of_setup(strict, {constant_network(1)}), IsEmpty());
  EXPECT_THAT(warnings_of_setup(strict, {constant_network(3)}), IsEmpty());
  EXPECT_THAT(warnings_of_setup({}, {constant_network(1), constant_network(5), constant_network(10)}),
              ElementsAre(HasSubstr("the pair regressor of the test is idle")));
}

TEST(TpcWarnings, PresetsAndShippedNetworksLeaveNothingIdle) {
  Settings settings = Settings::preset("o2-2024");
  settings.disable_noisy_pad_filter = true;
  EXPECT_THAT(warnings_of_setup(settings), IsEmpty());
  Networks networks = Networks::shipped();
  EXPECT_THAT(warnings_of_setup(networks.adapt(), networks), IsEmpty());
  for (auto* model : {&networks.classifier, &networks.regressor, &networks.pair_regressor}) {
    if (*model) (*model)->suits_integers = false;
  }
  const ClusterFinder tested(Geometry::alice(), networks.adapt(), {}, {}, networks);
  EXPECT_THAT(tested.find({}).summary.warnings(), IsEmpty()) << "they no longer pass the test that they are spared";
}

TEST(TpcWarnings, SectorsThatStartAtDifferentOrbits) {
  const raw::File whole = raw::encoded({{0, 50, 10, 20, 40}, {1, 600, 10, 20, 40}}, {.first_orbit = 1000});
  std::vector<raw::Page> pages = raw::pages_of(whole);
  std::erase_if(pages, [](const raw::Page& page) { return page.sector() == 1 && page.orbit == 1000; });
  const raw::File late = raw::file_of(whole, pages);
  EXPECT_THAT(raw::index_pages(whole).report.warnings(), IsEmpty());
  EXPECT_THAT(raw::index_pages(late).report.warnings(),
              ElementsAre(AllOf(HasSubstr("sector 1 starts at orbit 1001"), HasSubstr("(tfStartOrbit) = 1000"))));
  EXPECT_THAT(raw::index_pages(late, {.first_orbit = 1000}).report.warnings(), IsEmpty());
  EXPECT_EQ(raw::decoded(late, {.first_orbit = 1000}), raw::decoded(whole));
}

TEST(TpcWarnings, ANetworkThatIntegersCannotFollowAndNothingElseCanRun) {
  // The rounding of the huge weight, on a corner that is mostly dark, leaves nothing of the others.
  nn::DenseLayer layer{346, 5, std::vector<float>(std::size_t{346} * 5, 0.1F), std::vector<float>(5), false};
  layer.weights[0] = 1e5F;
  Networks networks{.regressor = nn::Model{"steep", nn::Network{{layer}}}};
  const auto finder = [&] { return ClusterFinder(Geometry::alice(), {}, {}, {}, networks); };
  EXPECT_THAT(finder().find({}).summary.warnings(), ElementsAre(HasSubstr("inexact")));
  networks.regressor->open_in_floats = []() -> std::shared_ptr<const nn::Runner> { throw InputError("no runtime"); };
  EXPECT_THAT(finder, refuses_with("never varied in training: no runtime"));
}

}  // namespace
}  // namespace driftline::tpc
