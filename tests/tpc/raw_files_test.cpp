#include <arrow/buffer.h>

#include <filesystem>
#include <format>
#include <fstream>
#include <map>

#include "driftline/io/tpc/channel_map.hpp"
#include "driftline/io/tpc/input.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "tpc/raw_support.hpp"

namespace driftline::tpc::raw {
namespace {

namespace fs = std::filesystem;

fs::path shared_folder() { return fs::path(DRIFTLINE_SHARED_FOLDER) / "tpc"; }

class PagesFromO2 : public EveryFormat {
 protected:
  void SetUp() override {
    const auto pages =
        io::checked(io::open_stream(folder / std::format("{}.zs.gz", name_of(GetParam())))->Read(1 << 24));
    file.assign(pages->data(), pages->data() + pages->size());
    expected = listed(io::load_digits(folder / std::format("digits_{}bit.csv.gz", sample_bits(GetParam()))).view);
  }

  fs::path folder = fs::path(DRIFTLINE_TEST_DATA) / "o2" / "pages";
  File file;
  Listed expected;
};
INSTANTIATE_TEST_SUITE_P(Raw, PagesFromO2, EveryFormat::formats(), EveryFormat::name);

TEST_P(PagesFromO2, DecodeToItsDigits) {
  const bool needs_map = is_link_based(GetParam());
  if (needs_map && !fs::exists(shared_folder())) GTEST_SKIP() << "ALICE's channel map is not in " << shared_folder();
  const ChannelMap map = needs_map ? io::load_channel_map(shared_folder() / "zs/channel_map.csv") : test_map();
  for (const Settings& settings : {Settings{.first_orbit = 17951}, Settings{}, Settings{.skip_bad_pages = true}}) {
    const Decoded result = decode(file, &map, settings);
    EXPECT_TRUE(listed(result.digits.view()) == expected);
    EXPECT_EQ(result.format, GetParam());
    EXPECT_EQ(result.report.pages * page_bytes, file.size());
    EXPECT_GE(result.report.empty_pages, 2);
    EXPECT_THAT(result.report.warnings(), testing::IsEmpty());
    EXPECT_THAT(result.triggers, testing::IsEmpty());
  }
}

TEST_P(PagesFromO2, HaveItsChargeInEachTimeBinWithAnyMap) {
  const auto charge_by_time = [](const Listed& digits) {
    std::map<int, double> sums;
    for (const auto& [sector, time, row, pad, charge] : digits) sums[time] += charge;
    return sums;
  };
  EXPECT_EQ(charge_by_time(listed(decode(file, &test_map()).digits.view())), charge_by_time(expected));
}

TEST_P(PagesFromO2, HaveTheBlocksThatWeWrite) {
  // The map cancels between decoding and encoding.
  const File ours = Encoder({GetParam(), 17951}, &test_map()).encode(decode(file, &test_map()).digits.view());
  const PageIndex our_index = index_pages(ours);
  const PageIndex their_index = index_pages(file);
  // The encoders turn a full page at different points, so compare the orbits that take a single one.
  const auto single_page = [](const PageIndex::Stream& pages, std::uint32_t orbit) {
    return std::ranges::count(pages, orbit, &Page::orbit) == 1 ? &*std::ranges::find(pages, orbit, &Page::orbit)
                                                               : nullptr;
  };
  int compared = 0;
  for (std::size_t stream = 0; stream < their_index.streams.size(); ++stream) {
    for (const Page& their : their_index.streams[stream]) {
      const Page* our = single_page(our_index.streams[stream], their.orbit);
      if (our == nullptr || single_page(their_index.streams[stream], their.orbit) == nullptr) continue;
      EXPECT_EQ(std::tuple(our->first_crossing, our->time_bins, our->blocks, our->samples),
                std::tuple(their.first_crossing, their.time_bins, their.blocks, their.samples));
      const int length = std::min(our->payload_end, their.payload_end) - rdh_bytes;
      EXPECT_TRUE(std::ranges::equal(Bytes(ours).subspan(our->offset + rdh_bytes, length),
                                     Bytes(file).subspan(their.offset + rdh_bytes, length)));
      ++compared;
    }
  }
  EXPECT_GE(compared, 5);
}

TEST(ChannelMapFiles, O2TablesGiveTheSameMapAsTheCsv) {
  if (!fs::exists(shared_folder())) GTEST_SKIP() << "no folder " << shared_folder();
  EXPECT_TRUE(io::load_channel_map(shared_folder() / "o2") ==
              io::load_channel_map(shared_folder() / "zs/channel_map.csv"));
}

class ChannelMapFolder : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder = fs::temp_directory_path() / std::format("driftline-map-{}", std::random_device{}());
};

TEST_F(ChannelMapFolder, CsvReadsBack) {
  std::ofstream csv(folder / "map.csv");
  csv << "region,link,channel,row,pad\n";
  for (const auto& [region, link, channel, row, pad] : test_map().entries())
    csv << std::format("{},{},{},{},{}\n", region, link, channel, row, pad);
  csv.close();
  EXPECT_TRUE(io::load_channel_map(folder / "map.csv") == test_map());
  EXPECT_TRUE(io::load_channel_map(fs::path("stand-in")) == test_map());
}

TEST_F(ChannelMapFolder, FaultsNameTheirFile) {
  const auto load_folder = [&] { io::load_channel_map(folder); };
  EXPECT_THAT(load_folder, refuses_with("TABLE-IROC.txt: no such file"));
  std::ofstream(folder / "TABLE-IROC.txt") << "0\t0\t0\n";
  EXPECT_THAT(load_folder, refuses_with("TABLE-IROC.txt: CSV parse error"));
  std::ofstream(folder / "TABLE-IROC.txt") << "0\t0\t0\t0\t0\t0\t0\t0\t10\t0\t0\t0\t0\t0\n";
  EXPECT_THAT(load_folder, refuses_with("entry 0: there is no region 10"));
  std::ofstream(folder / "map.csv") << "region,link,channel,row,pad\n0,0,0,0,0\n";
  EXPECT_THAT([&] { io::load_channel_map(folder / "map.csv"); }, refuses_with("map.csv: the map has 1 of the 14560"));
}

}  // namespace
}  // namespace driftline::tpc::raw
