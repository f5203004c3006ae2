#include <format>
#include <functional>
#include <limits>

#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"

namespace driftline::tpc {
namespace {

Digits sound_digits() {
  Digits digits;
  for (int index = 0; index < 700; ++index) digits.add({0, 1, static_cast<std::uint16_t>(index % 7), index / 7 * 5}, 9);
  return digits;
}

TEST(TpcBadInput, IsNamedWhereverItLies) {
  using Limits = std::numeric_limits<float>;
  const std::vector<std::pair<std::string, std::function<void(Digits&, std::size_t)>>> faults{
      {"the charge is NaN", [](Digits& d, std::size_t i) { d.charge[i] = Limits::quiet_NaN(); }},
      {"the charge inf is not finite", [](Digits& d, std::size_t i) { d.charge[i] = Limits::infinity(); }},
      {"the charge -0.5 is negative", [](Digits& d, std::size_t i) { d.charge[i] = -0.5; }},
      {"the time is negative", [](Digits& d, std::size_t i) { d.time[i] = INT32_MIN; }},
      {"the time is over the limit", [](Digits& d, std::size_t i) { d.time[i] = INT32_MAX; }},
      {"this row has pads 0 to 65", [](Digits& d, std::size_t i) { d.pad[i] = 66; }},
      {"the geometry has rows 0 to 151", [](Digits& d, std::size_t i) { d.row[i] = 152; }},
      {"the geometry has sectors 0 to 35", [](Digits& d, std::size_t i) { d.sector[i] = 36; }}};
  for (const Execution& execution : every_form()) {
    for (const Settings& settings : {Settings{}, Settings{.fragment_length = 100, .last_time_bin = 200}}) {
      const ClusterFinder finder(Geometry::alice(), settings, {}, execution);
      const Result expected = finder.find(sound_digits().view());
      for (const auto& [cause, spoil] : faults) {
        for (const std::size_t index : {0, 1, 15, 16, 350, 511, 512, 698, 699}) {
          Digits digits = sound_digits();
          spoil(digits, index);
          EXPECT_THAT([&] { (void)finder.find(digits.view()); },
                      testing::AllOf(refuses_with(std::format("digit {} (", index)), refuses_with(cause)));
        }
      }
      EXPECT_TRUE(finder.find(sound_digits().view()).rows == expected.rows) << "the finder stays usable";
    }
  }
}

TEST(TpcBadInput, TwoDigitsInACellAreBothNamed) {
  for (const Execution& execution : every_form()) {
    for (const std::size_t second : {1, 5, 699}) {
      Digits digits = sound_digits();
      digits.pad[second] = 0;
      digits.time[second] = 0;
      EXPECT_THAT(
          [&] { (void)ClusterFinder(Geometry::alice(), {}, {}, execution).find(digits.view()); },
          refuses_with(std::format("digit {} (sector 0, row 1, pad 0, time 0): a duplicate: digit 0 ", second)));
    }
  }
}

TEST(TpcBadInput, ColumnsMustAgree) {
  const ClusterFinder finder(Geometry::alice());
  Digits digits = sound_digits();
  digits.labels.offsets.assign(701, 1);
  EXPECT_THAT([&] { (void)finder.find(digits.view()); }, refuses_with("label offsets"));
  digits.pad.pop_back();
  EXPECT_THAT([&] { (void)finder.find(digits.view()); }, refuses_with("pad 699, time 700"));
}

TEST(TpcBadInput, CalibrationAndGeometryAreChecked) {
  const auto with_gains = [](const std::vector<PadValue>& gains) {
    return [=] { ClusterFinder(Geometry::alice(), {}, {.gains = gains}); };
  };
  EXPECT_THAT(with_gains({{{0, 0, 66}, 1}}), refuses_with("gain of sector 0, row 0, pad 66"));
  EXPECT_THAT(with_gains({{{0, 0, 6}, 1}, {{0, 0, 6}, 1}}), refuses_with("listed twice"));
  EXPECT_THAT(with_gains({{{0, 0, 6}, std::numeric_limits<float>::quiet_NaN()}}), refuses_with("not a finite number"));
  EXPECT_THAT([] { Geometry::rectangular(1, max_pads_per_row + 1); }, refuses_with("1 to 8192"));
  EXPECT_THAT([] { Geometry::rectangular(0, 5); }, refuses_with("pad rows"));
  EXPECT_THAT([] { Geometry::rectangular(max_rows, max_pads_per_row); }, refuses_with("pads in a sector"));
}

}  // namespace
}  // namespace driftline::tpc
