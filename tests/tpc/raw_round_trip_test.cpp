#include <cmath>
#include <map>
#include <set>

#include "tpc/raw_support.hpp"

namespace driftline::tpc::raw {
namespace {

class RoundTrip : public EveryFormat {};
INSTANTIATE_TEST_SUITE_P(Raw, RoundTrip, EveryFormat::formats(), EveryFormat::name);

void append(Listed& list, const Listed& more) { list.insert(list.end(), more.begin(), more.end()); }

TEST_P(RoundTrip, KeepsDigitsAtEveryOccupancy) {
  const std::vector<Patch> patches{
      {.time_bins = 1400, .occupancy = 0.00001},
      {.sector = 0, .rows = 20, .first_time = 100, .time_bins = 900, .occupancy = 0.002},
      {.sector = 35, .first_time = 430, .time_bins = 30, .occupancy = 0.1},
      {.first_row = 127, .rows = 25, .first_time = 880, .time_bins = 25, .occupancy = 0.5},
      {.first_row = 140, .rows = 12, .first_time = 1'999'999'980, .time_bins = 21, .occupancy = 1}};
  unsigned seed = 0;
  for (const Patch& patch : patches) {
    const Listed digits = random_digits(GetParam(), patch, ++seed);
    for (const bool compact : {false, true}) {
      // The orbit counter wraps within the frame.
      const Decoded result = decode(encoded(digits, {GetParam(), UINT32_MAX - 1, compact}), &test_map());
      EXPECT_TRUE(listed(result.digits.view()) == digits) << "seed " << seed;
      EXPECT_EQ(result.format, GetParam());
      EXPECT_THAT(result.report.warnings(), testing::IsEmpty());
    }
  }
}

TEST_P(RoundTrip, KeepsDigitsAroundTheLongestSpanOfAPage) {
  for (const int gap : {254, 255, 256, 257, 445, 446}) {
    const Listed digits{{1, 0, 5, 5, 9}, {1, gap, 5, 5, 9}};
    EXPECT_EQ(decoded(encoded(digits, {GetParam()})), digits);
  }
}

TEST_P(RoundTrip, DoesNotDependOnTheDigitsOrder) {
  Listed digits = random_digits(GetParam(), {.sector = 2, .time_bins = 3});
  append(digits, random_digits(GetParam(), {.sector = 9, .time_bins = 3}));
  Listed shuffled = digits;
  std::ranges::shuffle(shuffled, std::mt19937(static_cast<unsigned>(GetParam())));
  EXPECT_TRUE(encoded(shuffled, {GetParam()}) == encoded(digits, {GetParam()}));
}

TEST_P(RoundTrip, WorksPieceByPiece) {
  Encoder encoder({GetParam(), 77}, &test_map());
  File file;
  Listed all;
  for (const int orbit : {1, 2, 5}) {
    for (const int sector : {20, 4}) {
      const auto first = static_cast<int>(first_time_bin_of(orbit));
      const auto end = static_cast<int>(first_time_bin_of(orbit + 1));
      const Listed piece = random_digits(GetParam(), {sector, 10, 3, first, end - first, 0.05}, orbit + sector);
      const File pages = encoder.encode(digits_of(piece).view());
      file.insert(file.end(), pages.begin(), pages.end());
      append(all, piece);
    }
  }
  std::ranges::sort(all);
  EXPECT_TRUE(decoded(file) == all);
  EXPECT_THAT([&] { return encoder.encode(digits_of({{1, 0, 0, 0, 5}, {4, 2672, 0, 0, 5}}).view()); },
              refuses_with("sector 4 has been encoded up to time bin 2673"));
  const Listed accepted{{1, 0, 0, 0, 5}, {4, 2673, 0, 0, 5}};
  EXPECT_EQ(decoded(encoder.encode(digits_of(accepted).view()), {.first_orbit = 77}), accepted);
}

TEST_P(RoundTrip, SurvivesInterleavedLinks) {
  Listed digits =
      random_digits(GetParam(), {.sector = 1, .rows = 32, .first_time = 400, .time_bins = 100, .occupancy = 0.3});
  append(digits, random_digits(GetParam(), {.sector = 30, .rows = 17, .time_bins = 60, .occupancy = 0.3}));
  for (const bool compact : {false, true}) {
    const File file = encoded(digits, {GetParam(), 5, compact});
    // Every endpoint's first page, then every second one, and so on, from the last endpoint down.
    std::vector<Page> pages = pages_of(file);
    std::map<int, int> sent;
    std::map<std::uint64_t, int> turn;
    for (const Page& page : pages) turn[page.offset] = sent[2 * page.cru + page.endpoint]++;
    std::ranges::sort(pages, {}, [&](const Page& page) { return std::pair(turn[page.offset], ~page.offset); });
    EXPECT_TRUE(decoded(file_of(file, pages)) == digits);
  }
}

TEST_P(RoundTrip, FollowsTheOffsetOnlyWhereItIsSet) {
  const Listed digits = random_digits(GetParam(), {});
  const File compact = encoded(digits, {GetParam(), 0, true});
  File mixed;
  bool pad = false;
  for (const Page& page : pages_of(compact)) {
    File bytes = file_of(compact, {&page, 1});
    pad = !pad;
    if (pad) {
      bytes[8] = bytes[9] = 0;
      bytes.resize(page_bytes, 0xAB);
    }
    mixed.insert(mixed.end(), bytes.begin(), bytes.end());
  }
  EXPECT_GT(mixed.size(), compact.size());
  EXPECT_TRUE(decoded(mixed) == digits);
}

TEST_P(RoundTrip, RoundsAndSaturatesCharges) {
  const float step = 1.0F / static_cast<float>(steps_per_count(GetParam()));
  const float top = 1024 - step;
  const std::vector<std::pair<float, float>> cases{{0, 0},     {7 + 0.49F * step, 7}, {7 + 0.5F * step, 7 + step},
                                                   {top, top}, {top + step / 2, top}, {3e38F, top}};
  Listed given;
  Listed expected;
  for (int pad = 0; pad < std::ssize(cases); ++pad) {
    given.emplace_back(0, 0, 0, pad, cases[pad].first);
    expected.emplace_back(0, 0, 0, pad, cases[pad].second);
  }
  Encoder encoder({GetParam()}, &test_map());
  EXPECT_EQ(decoded(encoder.encode(digits_of(given).view())), expected);
  EXPECT_EQ(encoder.saturated_digits(), 2);
}

TEST_P(RoundTrip, RefusesWhatPagesCannotHold) {
  const auto encoding = [](const Listed& digits) { return [digits] { encoded(digits, {GetParam()}); }; };
  EXPECT_THAT(encoding({{0, 0, 0, 0, -1}}), refuses_with("digit 0 (sector 0, row 0, pad 0, time 0): the charge -1"));
  EXPECT_THAT(encoding({{0, 0, 0, 0, NAN}}), refuses_with("NaN"));
  EXPECT_THAT(encoding({{0, 0, 0, 0, INFINITY}}), refuses_with("not finite"));
  EXPECT_THAT(encoding({{0, -1, 0, 0, 5}}), refuses_with("the time is negative"));
  EXPECT_THAT(encoding({{36, 0, 0, 0, 5}}), refuses_with("sectors 0 to 35"));
  EXPECT_THAT(encoding({{0, 0, 152, 0, 5}}), refuses_with("rows 0 to 151"));
  EXPECT_THAT(encoding({{0, 0, 0, 66, 5}}), refuses_with("pads 0 to 65"));
  EXPECT_THAT(encoding({{0, 4, 2, 3, 5}, {0, 4, 2, 3, 6}}), refuses_with("row 2, pad 3, time 4: two digits"));
}

TEST_P(RoundTrip, NeedsAMapOnlyForLinks) {
  const Listed digits{{0, 0, 0, 0, 5}};
  const File file = encoded(digits, {GetParam()});
  if (is_link_based(GetParam())) {
    EXPECT_THAT([&] { decode(file, nullptr, {.skip_bad_pages = true}); }, refuses_with("Detectors/TPC/base/files"));
    EXPECT_THAT([] { return Encoder({GetParam()}); }, refuses_with("need a channel map"));
  } else {
    EXPECT_EQ(listed(decode(file).digits.view()), digits);
    EXPECT_EQ(Encoder({GetParam()}).encode(digits_of(digits).view()), file);
  }
}

TEST_P(RoundTrip, TurnsNothingIntoNothing) {
  EXPECT_THAT(encoded({}, {GetParam()}), testing::IsEmpty());
  EXPECT_THAT(decoded({}), testing::IsEmpty());
  EXPECT_EQ(format_named(name_of(GetParam())), GetParam());
}

TEST(RawTriggers, ComeBackOnceEach) {
  // The second orbit has no digits.
  const Listed digits{{6, 3, 0, 0, 5}, {6, 900, 100, 0, 5}, {7, 3, 0, 0, 5}};
  std::vector<Trigger> triggers{{40, 0, Trigger::physics}, {41, 3563, Trigger::laser}};
  for (std::uint16_t crossing = 0; crossing < 8; ++crossing) triggers.push_back({42, crossing, Trigger::pre_pulse});
  for (const Listed& list : {digits, Listed{}}) {
    const Decoded result = decode(encoded(list, {Format::link_dense, 40}, triggers), &test_map());
    EXPECT_EQ(result.triggers, triggers);
    EXPECT_EQ(listed(result.digits.view()), list);
  }
}

TEST(RawTriggers, AreRefusedWhereTheyDoNotFit) {
  const auto encoding = [](Format format, const std::vector<Trigger>& triggers) {
    return [=] { encoded({}, {format, 40}, triggers); };
  };
  EXPECT_THAT(encoding(Format::link_improved, {{40, 0, 1}}), refuses_with("only link_dense"));
  EXPECT_THAT(encoding(Format::link_dense, {{39, 0, 1}}), refuses_with("before the first orbit"));
  EXPECT_THAT(encoding(Format::link_dense, {{40, 3564, 1}}), refuses_with("0 to 3563"));
  EXPECT_THAT(encoding(Format::link_dense, {{40, 0, 8}}), refuses_with("type"));
  EXPECT_THAT(encoding(Format::link_dense, std::vector<Trigger>(9, {40, 0, 1})), refuses_with("at most eight"));
}

TEST(RawSpills, CutABlockAtEveryByte) {
  // Seven blocks of 1050 bytes and 101 of 7 nearly fill a page. A second sample adds a byte to each of `longer` small
  // blocks, which pushes the last block, of 36 bytes, over the page's end.
  const std::vector<ChannelMap::Entry> wiring = test_map().entries();
  std::set<int> tails;
  for (int longer = 0; longer < 60; ++longer) {
    Listed digits;
    const auto add = [&](int time, int channel) {
      digits.emplace_back(0, time, wiring[channel].row, wiring[channel].pad, time + channel);
    };
    for (int time = 0; time < 7; ++time) {
      for (int channel = 0; channel < 8 * channels_per_link; ++channel) add(time, channel);
    }
    for (int small = 0; small < 101; ++small) add(7 + small, 0);
    for (int small = 0; small < longer; ++small) add(7 + small, 1);
    for (int channel = 0; channel < 120; channel += 10) add(300, channel);
    std::ranges::sort(digits);
    const File file = encoded(digits, {});
    EXPECT_TRUE(decoded(file) == digits) << longer;
    if (const Page next = pages_of(file)[1]; !next.empty() && next.blocks == 0)
      tails.insert(next.payload_begin - rdh_bytes);
  }
  // From a page with only the trigger word to one with all but a byte of the block.
  EXPECT_EQ(tails.size(), 36);
}

}  // namespace
}  // namespace driftline::tpc::raw
