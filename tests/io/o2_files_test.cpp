#include "io/tpc/o2/files.hpp"

#include <TFile.h>
#include <TStreamerInfo.h>
#include <TTree.h>

#include <format>
#include <fstream>
#include <random>

#include "driftline/io/root.hpp"
#include "driftline/io/tpc/input.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"

namespace driftline::io::root {
namespace {

namespace fs = std::filesystem;
using Rows = std::vector<PackedRow>;
using testing::ElementsAre;

constexpr std::size_t count_bytes = std::size_t{36} * 152 * 4;

auto listed(const tpc::DigitView& digits) {
  std::vector<std::tuple<tpc::Cell, float, std::vector<tpc::Label>>> list;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const auto labels = digits.labels.first(digits.label_offsets[i + 1]).subspan(digits.label_offsets[i]);
    list.emplace_back(digits.cell(i), digits.charge[i], std::vector(labels.begin(), labels.end()));
  }
  return list;
}

class O2Files : public testing::Test {
 protected:
  static void SetUpTestSuite() { enable_root_files(); }
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  /// The sample's entry, `times` over, with only the branches that match.
  void copy_sample(std::initializer_list<const char*> patterns, int times) const {
    TFile source(sample.c_str());
    auto* tree = source.Get<TTree>("o2sim");
    tree->SetBranchStatus("*", false);
    for (const char* pattern : patterns) tree->SetBranchStatus(pattern, true);
    TFile target(path.c_str(), "RECREATE");
    TTree* copy = tree->CloneTree(0);
    for (int time = 0; time < times; ++time) copy->CopyEntries(tree, -1, "fast");
    target.Write();
  }

  void write(std::initializer_list<Rows> entries, const O2ClusterOptions& options = {}) const {
    const auto writer = create_o2_clusters(path, options);
    for (const Rows& rows : entries) {
      for (const PackedRow& row : rows) writer->append({&row, 1});
      writer->end_entry();
    }
    writer->commit();
  }

  void write_buffer(std::vector<char> buffer) const {
    TFile file(path.c_str(), "RECREATE");
    TTree tree("tpcrec", "");
    tree.Branch("TPCClusterNative", &buffer);
    tree.Fill();
    file.Write();
  }

  [[nodiscard]] Rows case_clusters() const {
    return tpc::ClusterFinder(tpc::Geometry::alice()).find_packed(load_digits(case_digits).view).rows;
  }

  fs::path data = DRIFTLINE_TEST_DATA;
  fs::path sample = data / "o2/tpcdigits.root";
  fs::path case_digits = data / "tpc/mc_labels/digits.csv.gz";
  fs::path folder = fs::temp_directory_path() / std::format("driftline-o2-{}", std::random_device{}());
  fs::path path = folder / "file.root";
};

TEST_F(O2Files, DigitsAreThoseOfTheCase) {
  EXPECT_EQ(o2_file_kind(sample), O2FileKind::digits);
  const auto reader = open_o2_digits(sample);
  EXPECT_EQ(reader->entries(), 1);
  EXPECT_EQ(reader->sectors().size(), 36);
  ASSERT_TRUE(reader->has_labels());
  decltype(listed({})) found;
  for (const int sector : reader->sectors())
    std::ranges::move(listed(reader->read(0, sector).view()), std::back_inserter(found));
  EXPECT_TRUE(found == listed(load_digits(case_digits).view));
}

TEST_F(O2Files, DigitsComeInSomeSectorsAndSeveralEntries) {
  copy_sample({"TPCDigit_7*", "TPCDigit_12*"}, 3);
  const auto reader = open_o2_digits(path);
  EXPECT_EQ(reader->entries(), 3);
  EXPECT_THAT(reader->sectors(), ElementsAre(7, 12));
  EXPECT_FALSE(reader->has_labels());
  const tpc::Digits expected = open_o2_digits(sample)->read(0, 7);
  for (const int entry : {2, 0, 1, 2}) {
    const tpc::Digits digits = reader->read(entry, 7);
    EXPECT_TRUE(digits.charge == expected.charge && digits.time == expected.time);
    EXPECT_FALSE(digits.view().has_labels());
    EXPECT_EQ(reader->read(entry, 12).size(), 0);
  }
  EXPECT_THAT([&] { reader->read(3, 7); }, refuses_with("entry 3, sector 7: the branch TPCDigit_7.mCRU has only 3"));
  EXPECT_THAT([&] { reader->read(0, 3); }, refuses_with("no branch TPCDigit_3"));
}

TEST_F(O2Files, DigitsThatContradictTheirBranchAreRefused) {
  fs::copy_file(sample, path);
  {
    TFile file(path.c_str(), "UPDATE");
    auto* tree = file.Get<TTree>("o2sim");
    const auto swap_names = [&](const char* first, const char* second) {
      TBranch* other = tree->GetBranch(second);
      tree->GetBranch(first)->SetName(second);
      other->SetName(first);
    };
    swap_names("TPCDigitMCTruth_7", "TPCDigitMCTruth_0");
    swap_names("TPCDigit_3", "TPCDigit_4");
    tree->Write();
  }
  const auto reader = open_o2_digits(path);
  EXPECT_THAT([&] { reader->read(0, 0); }, refuses_with("TPCDigitMCTruth_0 are for 47758 items, but there are 0"));
  EXPECT_THAT([&] { reader->read(0, 4); }, refuses_with("sector 4: digit 0 is from CRU 3"));
  EXPECT_EQ(reader->read(0, 7).labels.offsets, std::vector<std::int64_t>(47758 + 1)) << "an index may stop early";
}

TEST_F(O2Files, DamagedFilesAreRefused) {
  fs::copy_file(sample, path);
  const auto basket = TFile(path.c_str()).Get<TTree>("o2sim")->GetBranch("TPCDigit_7.mCharge")->GetBasketSeek(0);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(basket + 80) << std::string(200, 'x');
  EXPECT_THAT([&] { open_o2_digits(path)->read(0, 7); }, refuses_with("TPCDigit_7.mCharge is damaged"));
  fs::resize_file(path, fs::file_size(path) / 2);
  EXPECT_THAT([&] { open_o2_digits(path); }, refuses_with("truncated"));
  EXPECT_THAT([&] { open_o2_clusters(sample); }, refuses_with("no tree tpcrec"));
  copy_sample({"TPCDigitMCTruth_7*"}, 0);
  EXPECT_THAT([&] { open_o2_digits(path); }, refuses_with("none of the branches"));
}

TEST_F(O2Files, ClustersReadBackInBothLayouts) {
  const Rows labelled = case_clusters();
  ASSERT_EQ(labelled.size(), 2 * 152);
  Rows bare = labelled;
  for (PackedRow& row : bare) row.labels = {};
  for (const bool branch_per_sector : {false, true}) {
    for (const bool labels : {false, true}) {
      const Rows& expected = labels ? labelled : bare;
      write({labelled, {}, Rows(labelled.begin() + 152, labelled.end())}, {labels, branch_per_sector});
      EXPECT_EQ(o2_file_kind(path), O2FileKind::clusters);
      const auto reader = open_o2_clusters(path);
      EXPECT_EQ(reader->entries(), 3);
      EXPECT_EQ(reader->has_labels(), labels);
      EXPECT_TRUE(reader->read(0) == expected);
      EXPECT_TRUE(reader->read(1).empty());
      EXPECT_TRUE(reader->read(2) == Rows(expected.begin() + 152, expected.end()));
    }
  }
}

TEST_F(O2Files, ClustersAreStoredAsO2Does) {
  write({{{35, 151, {{0x04030201, 0x0605, 7, 8, 0x0A09, 0x0C0B}}, {{0, 1}, {-2}}}}},
        {.labels = true, .settings = "a = 1"});
  TFile file(path.c_str());
  auto* tree = file.Get<TTree>("tpcrec");
  std::vector<char> buffer;
  auto* address = &buffer;
  std::uint32_t size = 0;
  tree->SetBranchAddress("TPCClusterNative", &address);
  tree->SetBranchAddress("TPCClusterNativeSize", &size);
  for (const char* name : {"TPCClusterNative", "TPCClusterNativeSize"})
    ASSERT_GT(tree->GetBranch(name)->GetEntry(0), 0);
  tree->ResetBranchAddresses();
  std::vector<char> expected(count_bytes - 4);
  expected.insert(expected.end(), {1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  EXPECT_TRUE(buffer == expected);
  EXPECT_EQ(size, expected.size());
  const std::unique_ptr<TNamed> settings(file.Get<TNamed>("driftline.settings"));
  EXPECT_STREQ(settings->GetTitle(), "a = 1");

  // ROOT tells by these two whether a stored class is the one that O2 has.
  const auto label_class = [](const fs::path& name) {
    const std::unique_ptr<TList> classes(TFile(name.c_str()).GetStreamerInfoList());
    const auto* info = dynamic_cast<TStreamerInfo*>(classes->FindObject("o2::dataformats::IOMCTruthContainerView"));
    return info ? std::pair(info->GetClassVersion(), info->GetCheckSum()) : std::pair(0, 0U);
  };
  EXPECT_EQ(label_class(path), label_class(sample));
  EXPECT_EQ(label_class(path).first, 1);
}

TEST_F(O2Files, LabelsAreWrittenAfterOthersHaveBeenRead) {
  const tpc::Digits digits = open_o2_digits(sample)->read(0, 3);
  const Rows rows = tpc::ClusterFinder(tpc::Geometry::alice()).find_packed(digits.view()).rows;
  write({rows}, {.labels = true});
  EXPECT_TRUE(open_o2_clusters(path)->read(0) == rows);
}

TEST_F(O2Files, WhatDoesNotFitLeavesNoFile) {
  const auto row = [](int sector, int number, std::size_t clusters) {
    return PackedRow{static_cast<std::uint8_t>(sector), static_cast<std::uint16_t>(number),
                     std::vector<tpc::PackedCluster>(clusters)};
  };
  const Rows two_sectors{row(0, 0, 60), row(1, 0, 41)};
  O2ClusterOptions small{.max_object_bytes = count_bytes + 1200};
  EXPECT_THAT([&] { write({two_sectors}, small); },
              refuses_with("allows 100 clusters in an entry of TPCClusterNative;"));
  EXPECT_THAT([&] { write({{row(36, 0, 1)}}); }, refuses_with("sector 36, row 0: O2's files have"));
  EXPECT_THAT([&] { write({{row(0, 152, 1)}}); }, refuses_with("36 sectors of 152 rows"));
  EXPECT_THAT([&] { write({{row(1, 5, 1), row(1, 5, 1)}}); }, refuses_with("must ascend"));
  EXPECT_THAT([&] { write({{row(1, 5, 1)}}, {.labels = true}); }, refuses_with("a list of labels each"));
  const PackedRow many_labels{0, 0, {{}}, {{0, 30'000}, std::vector<tpc::Label>(30'000)}};
  EXPECT_THAT([&] { write({{many_labels}}, {true, false, "", small.max_object_bytes}); },
              refuses_with("bytes of labels"));
  EXPECT_TRUE(fs::is_empty(folder));

  small.branch_per_sector = true;
  write({two_sectors}, small);
  EXPECT_EQ(open_o2_clusters(path)->read(0).at(152), two_sectors[1]);
}

TEST_F(O2Files, ABranchPerSectorKeepsNoSectorInMemory) {
  if (!can_count_memory) GTEST_SKIP();
  const auto writer = create_o2_clusters(path, {.branch_per_sector = true});
  PackedRow row{0, 0, std::vector<tpc::PackedCluster>(100'000)};
  const std::size_t before = allocated_bytes();
  for (; row.sector < 36; ++row.sector) writer->append({&row, 1});
  EXPECT_LT(allocated_bytes(), before + 6 * std::span(row.clusters).size_bytes());
}

TEST_F(O2Files, CountsThatContradictTheBufferAreRefused) {
  const auto read = [&] { return open_o2_clusters(path)->read(0); };
  write_buffer(std::vector<char>(count_bytes, -1));
  EXPECT_THAT(read, refuses_with("entry 0 of TPCClusterNative: the buffer is shorter"));
  write_buffer(std::vector<char>(100));
  EXPECT_THAT(read, refuses_with("shorter"));
  write_buffer(std::vector<char>(count_bytes + 12));
  EXPECT_THAT(read, refuses_with("longer"));
  write_buffer({});
  EXPECT_THAT(read(), testing::IsEmpty());
}

}  // namespace
}  // namespace driftline::io::root
