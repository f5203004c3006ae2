#include <TFile.h>
#include <TTree.h>
#include <arrow/table.h>
#include <unistd.h>
#include <format>

#include <ROOT/RVec.hxx>
#include <fstream>
#include <random>

#include "driftline/io/root.hpp"
#include "io/table/builder.hpp"
#include "io/table/columns.hpp"
#include "support.hpp"

namespace driftline::io {
namespace {

class RootTables : public testing::Test {
 protected:
  static void SetUpTestSuite() { enable_root_files(); }
  void TearDown() override { std::filesystem::remove(path); }

  [[nodiscard]] Table read() const { return read_table(path, {{{"value"}}}); }

  /// Where it starts and ends.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> first_basket() const {
    TFile file(path.c_str());
    const TBranch& branch = *file.Get<TTree>("table")->GetBranch("value");
    return {branch.GetBasketSeek(0), branch.GetBasketSeek(0) + branch.GetBasketBytes()[0]};
  }

  void flip(std::int64_t byte) const {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int value = file.seekg(byte).get();
    file.seekp(byte).put(static_cast<char>(value ^ 0x40));
  }

  template <class List>
  void write_list(List list) const {
    TFile file(path.c_str(), "RECREATE", "", 0);
    TTree tree("table", "");
    tree.Branch("value", &list);
    tree.Fill();
    file.Write();
  }

  std::filesystem::path path = std::format("{}/driftline-tables-{}.root", testing::TempDir(), getpid());
};

TEST_F(RootTables, NoChangeToABasketOfOursGivesOtherValues) {
  // Of these, only the small values can be compressed.
  for (const std::uint32_t largest : {9U, UINT32_MAX}) {
    std::mt19937 random(largest);
    std::vector<std::uint32_t> values(100);
    for (std::uint32_t& value : values) value = random() % largest;
    const Table table = TableBuilder().add("value", std::move(values)).table();
    write_table(table, path);
    ASSERT_TRUE(read()->Equals(*table));
    const auto [begin, end] = first_basket();
    int refusals = 0;
    for (std::int64_t byte = begin; byte < end; ++byte) {
      flip(byte);
      try {
        EXPECT_TRUE(read()->Equals(*table)) << "byte " << byte - begin;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("the file is damaged"));
        ++refusals;
      }
      flip(byte);
    }
    EXPECT_GT(refusals, 50);
  }
}

TEST_F(RootTables, ACountThatItsBytesDoNotBackIsDamage) {
  write_list(std::vector<int>{4, 5, 6});
  // The basket ends with the count, three values, and three words of offsets.
  flip(first_basket().second - std::int64_t{4} * (1 + 3 + 3));
  EXPECT_THAT([&] { return read(); }, refuses_with("value: the file is damaged: an entry's bytes contradict"));
}

TEST_F(RootTables, AnRVecIsAList) {
  write_list(ROOT::RVec<int>{4, 5, 6});
  EXPECT_THAT(Columns(read(), "row").get_labels("value").values, testing::ElementsAre(4, 5, 6));
}

}  // namespace
}  // namespace driftline::io
