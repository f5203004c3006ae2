#include <format>
#include <limits>
#include <random>

#include "driftline/io/table_writer.hpp"
#include "io/table/builder.hpp"
#include "support.hpp"

namespace driftline::io {
namespace {

/// Every width of difference, up to those that wrap around.
template <class T>
std::vector<T> values_of_growing_range(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<T> values;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint64_t bits = random() & ((std::uint64_t{1} << (index / 64 % 34)) - 1);
    values.push_back(index % 997 == 5 ? std::numeric_limits<T>::lowest() : static_cast<T>(bits));
  }
  return values;
}

class PackedParquet : public testing::TestWithParam<std::size_t> {};

TEST_P(PackedParquet, IsReadBackByTheLibrary) {
  const std::size_t rows = GetParam();
  const Table table = TableBuilder()
                          .add("a", values_of_growing_range<std::uint8_t>(rows))
                          .add("b", values_of_growing_range<std::int16_t>(rows))
                          .add("c", values_of_growing_range<std::uint32_t>(rows))
                          .add("d", values_of_growing_range<std::int32_t>(rows))
                          .add("e", values_of_growing_range<std::int64_t>(rows))
                          .add("f", values_of_growing_range<float>(rows))
                          .add("g", values_of_growing_range<double>(rows))
                          .add_lists("h", values_of_growing_range<std::uint8_t>(rows),
                                     [](std::uint8_t value) { return std::vector<std::int64_t>(value % 3, value); })
                          .table();
  const auto path =
      std::filesystem::temp_directory_path() / std::format("driftline-{}.parquet", std::random_device{}());
  TableWriter writer(path, 0);
  writer.pack_numbers(2);
  writer.append(table->Slice(0, table->num_rows() / 3));
  writer.append(table->Slice(table->num_rows() / 3));
  writer.commit();
  constexpr std::array<WantedColumn, 8> all{{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}, {"g"}, {"h"}}};
  EXPECT_TRUE(read_table(path, all)->Equals(*table));
  remove(path);
}

INSTANTIATE_TEST_SUITE_P(Rows, PackedParquet, testing::Values(0, 1, 2, 33, 128, 129, 130, 1 << 17, (1 << 17) + 1));

}  // namespace
}  // namespace driftline::io
