#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include <cstring>
#include <format>

#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"
#include "io/table/number_types.hpp"

namespace driftline::io {
namespace {

class NpySink final : public RowSink {
 public:
  NpySink(OutputStream stream, const arrow::Schema& schema, std::int64_t rows) : stream_(std::move(stream)) {
    std::string description;
    for (const auto& field : schema.fields()) {
      const arrow::DataType& type = *field->type();
      if (!arrow::is_numeric(type))
        throw InputError(std::format(".npy cannot hold the column {}; write .parquet or .csv", field->name()));
      description += std::format("('{}', '<{}{}'), ", field->name(), kind_of(type), type.byte_width());
      record_bytes_ += type.byte_width();
    }
    std::string text = std::format("{{'descr': [{}], 'fortran_order': False, 'shape': ({},), }}", description, rows);
    constexpr std::size_t alignment = 64;
    text.append(alignment - 1 - (npy_magic.size() + 4 + text.size()) % alignment, ' ').push_back('\n');
    const std::string version_and_length{1, 0, static_cast<char>(text.size() % 256),
                                         static_cast<char>(text.size() / 256)};
    checked(stream_->Write(std::string(npy_magic) + version_and_length + text));
  }

  void append(const arrow::Table& rows) override {
    arrow::TableBatchReader batches(rows);
    batches.set_chunksize(1 << 16);
    std::vector<std::uint8_t> records;
    while (const auto batch = checked(batches.Next())) {
      records.resize(batch->num_rows() * record_bytes_);
      std::int64_t offset = 0;
      for (const auto& column : batch->column_data()) {
        const int bytes = column->type->byte_width();
        const auto* values = column->GetValues<std::uint8_t>(1, column->offset * bytes);
        for (std::int64_t row = 0; row < column->length; ++row)
          std::memcpy(&records[row * record_bytes_ + offset], values + row * bytes, bytes);
        offset += bytes;
      }
      checked(stream_->Write(records.data(), std::ssize(records)));
    }
  }

  void close() override { checked(stream_->Close()); }

 private:
  OutputStream stream_;
  std::int64_t record_bytes_ = 0;
};

}  // namespace

std::unique_ptr<RowSink> create_npy(const OutputStream& stream, const arrow::Schema& schema, std::int64_t rows) {
  return std::make_unique<NpySink>(stream, schema, rows);
}

}  // namespace driftline::io
