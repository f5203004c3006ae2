#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "driftline/error.hpp"
#include "io/arrow_status.hpp"
#include "io/formats.hpp"

namespace driftline::io {

Table read_parquet(const std::filesystem::path& path, Wanted wanted) {
  const auto reader = checked<InputError>(parquet::arrow::OpenFile(open_file(path), arrow::default_memory_pool()));
  const auto metadata = reader->parquet_reader()->metadata();
  std::vector<int> leaves;
  for (int leaf = 0; leaf < metadata->num_columns(); ++leaf) {
    const std::string name = plain_name(metadata->schema()->GetColumnRoot(leaf)->name());
    if (std::ranges::count(wanted, name, &WantedColumn::name) > 0) leaves.push_back(leaf);
  }
  return checked<InputError>(reader->ReadTable(leaves));
}

void write_parquet(const Table& table, const OutputStream& stream) {
  const auto properties = parquet::WriterProperties::Builder().compression(arrow::Compression::ZSTD)->build();
  // Without the Arrow schema the table's metadata would not be written either.
  const auto arrow_properties = parquet::ArrowWriterProperties::Builder().store_schema()->build();
  checked(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), stream,
                                     parquet::DEFAULT_MAX_ROW_GROUP_LENGTH, properties, arrow_properties));
}

}  // namespace driftline::io
