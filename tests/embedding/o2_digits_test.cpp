#include <format>
#include <limits>

#include "tpc/random_frames.hpp"

namespace driftline::tpc {
namespace {

/// Digits by sector as O2 holds them, and the same in the same order as columns.
class O2Frame {
 public:
  explicit O2Frame(const Digits& digits) {
    for (std::size_t index = 0; index < digits.size(); ++index) {
      const Cell cell = digits.view().cell(index);
      sectors.resize(std::max<std::size_t>(sectors.size(), cell.sector + 1));
      sectors[cell.sector].push_back({cell.time, digits.charge[index],
                                      static_cast<std::uint16_t>(10 * std::size_t{cell.sector} + index % 10),
                                      static_cast<std::uint8_t>(cell.row), static_cast<std::uint8_t>(cell.pad)});
    }
  }

  [[nodiscard]] std::vector<std::span<const O2Digit>> view() const { return {sectors.begin(), sectors.end()}; }
  [[nodiscard]] Digits columns() const {
    Digits digits;
    for (std::size_t sector = 0; sector < sectors.size(); ++sector) {
      for (const O2Digit& own : sectors[sector])
        digits.add({static_cast<std::uint8_t>(sector), own.row, own.pad, own.time}, own.charge);
    }
    return digits;
  }

  std::vector<std::vector<O2Digit>> sectors;
};

O2Frame regular_o2_frame(int per_sector) {
  Digits digits;
  for (const std::uint8_t sector : {2, 35}) {
    for (int index = 0; index < per_sector; ++index)
      digits.add({sector, 1, static_cast<std::uint16_t>(index % 35), index / 35 * 25}, 9);
  }
  return O2Frame(digits);
}

template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(O2Digits, HaveTheLayoutOfO2) {
  // Time 70,000, charge 1.5, CRU 357, row 151 and pad 137.
  const std::array<std::array<std::uint32_t, 3>, 1> words{{{70'000, 0x3FC00000, 357 | 151 << 16 | 137U << 24}}};
  const O2Digit digit = as_o2_digits(words.data(), 1).front();
  EXPECT_EQ(std::tuple(digit.time, digit.charge, digit.sector(), digit.row, digit.pad),
            std::tuple(70'000, 1.5F, 35, 151, 137));
}

TEST(O2Digits, GiveTheResultOfColumnsInEveryFormAndOrder) {
  Summary seen;
  Result result;
  PackedResult packed;
  for (std::uint64_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    Random random{seed};
    const Geometry geometry =
        one_of(random, {Geometry::rectangular(2, 256), Geometry::rectangular(5, 70), Geometry::rectangular(256, 4)});
    Settings settings = random_settings(random);
    if (seed % 4 == 0) settings = with_random_stages(settings, random);
    const Calibration calibration = random_calibration(random, geometry);
    const Request request{.digit_states = random.chance(0.5)};
    const std::vector<Digits> orders = in_several_orders(random_digits(random, geometry), false, random);
    const ClusterFinder usual(geometry, settings, calibration);
    const Result expected = usual.find(orders.front().view(), request);
    const PackedResult expected_packed =
        settings.hip_tail_filter ? PackedResult{} : usual.find_packed(orders[1].view());
    seen += expected.summary;
    for (const Execution& execution : every_form()) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << name_of(execution));
      const ClusterFinder finder(geometry, settings, calibration, execution);
      for (const std::size_t order : {1, 2, 4}) {
        finder.find_in_o2_digits(result, O2Frame(orders[std::min(order, orders.size() - 1)]).view(), request);
        expect_same(result, expected);
      }
      if (settings.hip_tail_filter) continue;
      finder.find_in_o2_digits(packed, O2Frame(orders[1]).view());
      expect_same(packed, expected_packed);
    }
  }
  for (const std::size_t count : {seen.clusters, seen.noisy_pads, seen.suppressed_digits, seen.late_digits})
    EXPECT_GT(count, 10) << "the frames no longer cover every case: " << seen.text();
}

TEST(O2Digits, ReachTheNetworks) {
  Random random{3};
  const Networks networks = Networks::shipped();
  const Digits digits = in_several_orders(random_digits(random, Geometry::alice()), false, random)[1];
  Settings settings = networks.adapt();
  settings.neural.class_scores = true;
  const ClusterFinder finder(Geometry::alice(), settings, {}, {}, networks);
  Result result;
  finder.find_in_o2_digits(result, O2Frame(digits).view(), {.windows = true});
  EXPECT_GT(result.summary.clusters, 0);
  expect_same(result, finder.find(digits.view(), {.windows = true}));
}

TEST(O2Digits, AreNotCopiedWhenInTimeOrder) {
  if (!can_count_memory) GTEST_SKIP() << "the sanitizer has its own heap";
  O2Frame frame = regular_o2_frame(300'000);
  for (auto& digits : frame.sectors) {
    for (O2Digit& digit : digits) digit.charge = 1;  // No clusters, whose memory would count too.
  }
  const std::size_t copy = 600'000 * sizeof(O2Digit);
  for (const std::string& name : instruction_sets()) {
    const ClusterFinder finder(Geometry::alice(), {}, {}, {.threads = 1, .instruction_set = name});
    Result result;
    const auto growth_for = [&](const O2Frame& input) {
      const std::size_t before = allocated_bytes();
      std::size_t most = before;
      finder.find_in_o2_digits(result, input.view(),
                               {.progress = [&](double) { most = std::max(most, allocated_bytes()); }});
      return most - before;
    };
    growth_for(frame);
    EXPECT_LT(growth_for(frame), copy / 10) << name;
    O2Frame reversed = frame;
    std::ranges::reverse(reversed.sectors[2]);
    EXPECT_GT(growth_for(reversed), copy) << "a copy would show";
  }
}

TEST(O2Digits, FaultsAreNamedAsInColumns) {
  const std::vector<std::function<void(O2Digit&)>> faults{
      [](O2Digit& digit) { digit.charge = std::numeric_limits<float>::quiet_NaN(); },
      [](O2Digit& digit) { digit.charge = -1; },
      [](O2Digit& digit) { digit.time = -1; },
      [](O2Digit& digit) { digit.time = INT32_MAX; },
      [](O2Digit& digit) { digit.row = 152; },
      [](O2Digit& digit) { digit.pad = 255; },
      [](O2Digit& digit) { digit = {.time = 25, .charge = 9, .cru = digit.cru, .row = 1, .pad = 30}; }};
  Result result;
  for (const Execution& execution : every_form()) {
    for (const Settings& settings : {Settings{}, Settings{.fragment_length = 100, .last_time_bin = 200}}) {
      const ClusterFinder finder(Geometry::alice(), settings, {}, execution);
      for (const std::size_t index : {0, 16, 37, 350, 699}) {
        for (const auto& spoil : faults) {
          O2Frame frame = regular_o2_frame(700);
          spoil(frame.sectors[35][index]);
          const std::string expected = refusal_of([&] { (void)finder.find(frame.columns().view()); });
          ASSERT_NE(expected, "");
          EXPECT_EQ(refusal_of([&] { finder.find_in_o2_digits(result, frame.view()); }), expected);
        }
        for (const std::uint16_t cru : {349, 360, 350 + 2560, 65'535}) {
          O2Frame frame = regular_o2_frame(700);
          frame.sectors[35][index].cru = cru;
          EXPECT_THAT([&] { finder.find_in_o2_digits(result, frame.view()); },
                      testing::AllOf(refuses_with(std::format("digit {} (sector 35, ", 700 + index)),
                                     refuses_with(std::format("its CRU {} is not in this sector", cru))));
        }
      }
    }
  }
}

TEST(O2Digits, SectorsMayBeEmptyButMustExist) {
  for (const Execution& execution : every_form()) {
    const ClusterFinder finder(Geometry::alice(), {}, {}, execution);
    O2Frame frame = regular_o2_frame(10);
    Result result;
    finder.find_in_o2_digits(result, frame.view());
    EXPECT_EQ(result.rows.size(), 2 * 152);
    for (const std::size_t sectors : {0, 36}) {
      finder.find_in_o2_digits(result, std::vector<std::span<const O2Digit>>(sectors));
      expect_same(result, finder.find({}));
    }
    frame.sectors.push_back({{.time = 0, .charge = 9, .cru = 360}});
    EXPECT_THAT([&] { finder.find_in_o2_digits(result, frame.view()); }, refuses_with("has sectors 0 to 35"));
    frame.sectors.resize(max_sectors + 1);
    EXPECT_THAT([&] { finder.find_in_o2_digits(result, frame.view()); }, refuses_with("257 sectors"));
  }
}

}  // namespace
}  // namespace driftline::tpc
