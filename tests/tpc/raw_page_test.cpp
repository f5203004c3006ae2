#include "driftline/tpc/raw/walk.hpp"
#include "tpc/raw_support.hpp"

// Pages spelt out byte by byte, which owe nothing to the encoder.

namespace driftline::tpc::raw {
namespace {

/// Of CRU 31, which reads rows 17 to 31 of sector 3, in orbit 9.
File page_with(int link_id, int endpoint, int counter, std::initializer_list<File> parts) {
  File page(rdh_bytes);
  for (const File& part : parts) page.insert(page.end(), part.begin(), part.end());
  page[0] = 6;
  page[1] = rdh_bytes;
  store<std::uint16_t>(&page[2], 31 << 7 | endpoint << 6 | link_id);
  store<std::uint16_t>(&page[10], page.size());
  page[20] = 9;
  page[36] = counter;
  page.resize(page_bytes);
  return page;
}

File operator+(File first, const File& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Listed on_channels(int time, int link, const std::vector<std::pair<int, float>>& charges) {
  Listed list;
  for (const auto& [channel, charge] : charges) {
    const int index = ChannelMap::index(1, link, channel);
    list.emplace_back(3, time, test_map().rows()[index], test_map().pads()[index], charge);
  }
  std::ranges::sort(list);
  return list;
}

File row_page(int counter, int first_pad) {
  return page_with(15, 1, counter,
                   {{1, 1, 31, 0, 16, 0, 1, 0}, {2, 0x80}, {1, static_cast<std::uint8_t>(first_pad), 1, 0xFF, 3}});
}

TEST(RawPages, RowGoesOnInTheNextPage) {
  const File first = page_with(15, 1, 0,
                               {{1, 3, 31, 0, 0, 0, 4, 0},
                                {1, 0x80, 1, 7, 1, 5, 0},  // Time bin 0: row 24, pad 7.
                                {0, 0, 0},                 // Alignment, and an empty time bin.
                                {3, 0x80, 91, 0},          // Time bin 2: rows 24 and 25.
                                {1, 0, 1, 6, 0},
                                {2, 3, 1, 8, 2, 1, 8, 0}});
  const Listed expected{{3, 0, 24, 7, 5}, {3, 2, 24, 0, 6}, {3, 2, 25, 3, 1}, {3, 2, 25, 8, 2}, {3, 2, 25, 9, 1023}};
  EXPECT_EQ(decoded(first + row_page(1, 9)), expected);
  EXPECT_THAT([&] { decoded(first + row_page(1, 8)); }, refuses_with("byte 8192 (CRU 31): block 1 of 1 repeats cells"));
  EXPECT_THAT([&] { decoded(row_page(0, 80)); }, refuses_with("past the end of their row"));
}

TEST(RawPages, ImprovedBlocksStartAfterSkippedWords) {
  const File file = page_with(21, 1, 0,
                              {{3, 2, 31, 0, 80, 0, 6, 0, 2, 0, 1, 0, 0, 0, 0, 0xFD},
                               File(32, 0xEE),
                               {0x1F, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 17, 0x10, 0x55, 14, 0x66, 0xFC},
                               {4, 0x80, 0, 12, 0, 1, 20, 0xF0, 0xFF, 0x0F, 0, 0, 0, 0, 0, 0xF0}});
  EXPECT_EQ(decoded(file), on_channels(12, 14, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {79, 1023.75F}}));
}

File dense_page(std::uint8_t link) {
  return page_with(
      22, 0, 0,
      {{0x01, 0x96, static_cast<std::uint8_t>(0x80 | link), 0x02, 0x81, 0x40},  // Crossing 2400; groups 1, 9.
       {4, 0x80, 0, 12, 0, 0, 0, 0, 0, 0},
       {0x23, 0x91, 0xFF, 0x4F, 0xEB, 0xCD, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},  // The second is not valid.
       {4, 44, 31, 0, 0, 0, 3, 0, 64, 0, 1, 0, 3, 0, 0, 0xFD}});
}

TEST(RawPages, DenseHasALongSpanAndTriggers) {
  const Decoded result = decode(dense_page(7), &test_map());
  EXPECT_EQ(listed(result.digits.view()), on_channels(300, 7, {{8, 1}, {15, 2}, {78, 3}}));
  EXPECT_THAT(result.triggers,
              testing::ElementsAre(Trigger{9, 0x123, Trigger::physics}, Trigger{9, 3563, Trigger::laser}));
  EXPECT_THAT([] { decoded(dense_page(8)); }, refuses_with("a link that this endpoint does not have"));
}

TEST(RawPages, DensePageWithoutBlocksHasNoTime) {
  const File blockless = page_with(22, 0, 1, {{4, 255, 31, 0, 0xFF, 0xFF, 0, 0, 64, 0, 0, 0, 2, 0, 0, 0xFD}});
  const PageIndex index = index_pages(dense_page(0) + blockless, {.triggered = true});
  ASSERT_EQ(index.streams[62].size(), 2);
  EXPECT_EQ(index.streams[62][1].last_time, 300);
  EXPECT_EQ(decoded(dense_page(0) + blockless), decoded(dense_page(0)));
}

TEST(RawPages, DenseLinkHeaderGivesEveryPatternOfGroups) {
  for (unsigned groups = 0; groups < 1024; ++groups) {
    File header{static_cast<std::uint8_t>(groups >> 8 << 6 | 19), static_cast<std::uint8_t>(groups)};
    std::array<std::uint8_t, 10> masks{};
    for (unsigned group = 0; group < masks.size(); ++group) {
      if ((groups >> group & 1) != 0) header.push_back(masks[group] = 0x81 + 11 * group);
    }
    const std::size_t length = header.size();
    header.resize(dense::max_link_bytes, 0xFF);
    const std::uint8_t* place = header.data();
    const LinkChannels link = dense::read_link(place);
    ASSERT_EQ(std::tuple(link.link, link.low, link.high, place - header.data()),
              std::tuple(19, load<std::uint64_t>(masks.data()), load<std::uint16_t>(&masks[8]), length));
  }
}

TEST(RawTime, CountsFromTheFirstOrbit) {
  const auto time_with = [](const File& file, const Settings& settings) {
    return std::get<1>(decoded(file, settings).at(0));
  };
  const File page = row_page(0, 0);
  EXPECT_EQ(time_with(page, {}), 2);
  EXPECT_EQ(time_with(page, {.first_orbit = 8}), (3564 + 16) / 8);
  EXPECT_THAT([&] { decoded(page, {.first_orbit = 10}); }, refuses_with("orbit 9 is before the frame's first, 10"));

  File empty = page_with(15, 0, 0, {});
  empty[20] = 7;
  EXPECT_EQ(time_with(page + empty, {}), (2 * 3564 + 16) / 8);
  File first_endpoint = empty;
  store<std::uint16_t>(&first_endpoint[2], 30 << 7 | 15);
  first_endpoint[20] = 8;
  EXPECT_EQ(time_with(page + empty + first_endpoint, {}), (3564 + 16) / 8);
  store<std::uint16_t>(&first_endpoint[2], 40 << 7 | 15);
  EXPECT_EQ(time_with(page + first_endpoint, {}), 2) << "another sector's page";
}

TEST(RawTime, TriggeredEventEndsAtBin600) {
  const Listed in_time{{0, 600, 0, 0, 5}};
  const File late = encoded({{0, 601, 0, 0, 5}}, {});
  EXPECT_EQ(decoded(encoded(in_time, {}), {.triggered = true}), in_time);
  EXPECT_THAT([&] { decoded(late, {.triggered = true}); }, refuses_with("a triggered event ends by 600"));
}

TEST(RawSettings, TakeO2sNames) {
  Settings settings;
  assign(describe(settings), "tfStartOrbit", "4294967295");
  assign(describe(settings), "tpcTriggeredMode", "true");
  EXPECT_EQ(to_toml(describe(settings)),
            "first_orbit = 4294967295\ntriggered = true\nskip_bad_pages = false\norbits_per_frame = 0\n");
  EXPECT_THAT([] { decoded({}, {.first_orbit = -2}); }, refuses_with("first_orbit (tfStartOrbit) must be"));
  EXPECT_THAT([] { format_named("dense"); }, refuses_with("choose row_10bit"));
}

TEST(RawChannelMap, RefusesWhatIsNotOneToOne) {
  const auto changed = [](auto change) {
    return [change] {
      std::vector<ChannelMap::Entry> entries = test_map().entries();
      change(entries[1]);
      return ChannelMap(entries);
    };
  };
  EXPECT_THAT(changed([](auto& entry) { entry.channel = 0; }), refuses_with("listed twice"));
  EXPECT_THAT(changed([](auto& entry) { entry.pad = 0; }), refuses_with("another channel reads this pad"));
  EXPECT_THAT(changed([](auto& entry) { entry.row = 17; }), refuses_with("this row is in region 1"));
  EXPECT_THAT(changed([](auto& entry) { entry.region = -1; }), refuses_with("the region must be 0 to 9"));
  EXPECT_THAT(changed([](auto& entry) { entry.link = 15; }), refuses_with("the link must be 0 to 14"));
  EXPECT_THAT(changed([](auto& entry) { entry.channel = 80; }), refuses_with("the channel must be 0 to 79"));
  EXPECT_THAT(changed([](auto& entry) { entry.row = 152; }), refuses_with("the row must be 0 to 151"));
  EXPECT_THAT(changed([](auto& entry) { entry.pad = 66; }), refuses_with("the pad must be 0 to 65"));
}

}  // namespace
}  // namespace driftline::tpc::raw
