#include "driftline/io/table_writer.hpp"

#include <format>
#include <random>

#include "driftline/io/tpc/input.hpp"
#include "driftline/io/tpc/output.hpp"
#include "support.hpp"

namespace driftline::io {
namespace {

class TableWriting : public testing::TestWithParam<const char*> {
 protected:
  TableWriting() { create_directories(folder); }
  ~TableWriting() override { remove_all(folder); }

  static Table one_digit(int time, bool labelled = false) {
    tpc::Digits digits;
    digits.add({0, 1, 2, time}, 3);
    if (labelled) digits.labels = {{0, 1}, {7}};
    return digit_table(digits);
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / std::format("driftline-{}", std::random_device{}());
  std::filesystem::path path = folder / GetParam();
};

TEST_P(TableWriting, GivesTheSameRowsWhetherOrNotTheyWaited) {
  for (const int patience : {0, 30, 1000}) {
    TableWriter writer(path, patience);
    for (int time = 0; time < 5; ++time) writer.append(one_digit(time));
    EXPECT_FALSE(exists(path));
    writer.commit();
    const LoadedDigits read = load_digits(path);
    EXPECT_THAT(read.view.time, testing::ElementsAre(0, 1, 2, 3, 4));
    remove(path);
  }
}

TEST_P(TableWriting, LeavesNothingAfterALateNewColumn) {
  {
    TableWriter writer(path, 0);
    writer.append(one_digit(0));
    EXPECT_THROW(writer.append(one_digit(1, true)), InputError);
  }
  EXPECT_TRUE(is_empty(folder));
}

TEST_P(TableWriting, TakesALateNewColumnOnRequest) {
  TableWriter writer(path, 0, true);
  writer.append(one_digit(0));
  writer.append(one_digit(1, true));
  writer.commit();
  const LoadedDigits read = load_digits(path);
  EXPECT_THAT(read.view.label_offsets, testing::ElementsAre(0, 0, 1));
}

TEST(TableWriter, CountsTheRowsOfAnArrayThatWaitedOnDisk) {
  const auto path = std::filesystem::temp_directory_path() / std::format("driftline-{}.npy", std::random_device{}());
  TableWriter writer(path, 0);
  for (int time = 0; time < 3; ++time) {
    tpc::Digits digits;
    digits.add({0, 1, 2, time}, 3);
    writer.append(digit_table(digits));
  }
  writer.commit();
  const LoadedDigits read = load_digits(path);
  EXPECT_THAT(read.view.time, testing::ElementsAre(0, 1, 2));
  remove(path);
}

INSTANTIATE_TEST_SUITE_P(Io, TableWriting, testing::Values("t.parquet", "t.csv.gz"),
                         [](const auto& test) { return test.index == 0 ? "Parquet" : "Csv"; });

}  // namespace
}  // namespace driftline::io
