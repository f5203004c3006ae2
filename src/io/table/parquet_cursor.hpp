#pragma once

#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "driftline/error.hpp"
#include "io/table/parquet_encodings.hpp"

namespace driftline::io {

/// Reads a flat column without nulls in its physical type, a few values at a time. Plain pages are used where they
/// were unpacked. At the first other page of a row group, Parquet's library takes over.
template <class Physical>
class ParquetCursor {
 public:
  using Value = Physical::c_type;

  ParquetCursor(parquet::ParquetFileReader& file, int leaf, const std::vector<std::int64_t>& group_ends)
      : file_(file), leaf_(leaf), column_(file.metadata()->schema()->Column(leaf)), group_ends_(group_ends) {}
  ParquetCursor(const ParquetCursor&) = delete;
  ParquetCursor& operator=(const ParquetCursor&) = delete;

  /// The bytes of one to `most` values from the row `first` on, at any alignment. They last until the next call.
  std::span<const std::uint8_t> read(std::int64_t first, std::int64_t most) {
    std::int64_t end = std::exchange(end_, 0);  // After an error the pages are opened anew.
    if (first < next_ || first >= end) end = open_at(first, true);
    while (next_ + rows_left() <= first) {
      next_ += rows_left();
      if (!reader_ && !take_plain_page()) open_at(first, false);
      if (reader_) decode_batch();
    }
    const std::int64_t count = std::min({most, end - first, next_ + rows_left() - first, batch_size});
    const auto bytes = left_.subspan((first - next_) * sizeof(Value), count * sizeof(Value));
    left_ = left_.subspan((first + count - next_) * sizeof(Value));
    next_ = first + count;
    end_ = end;
    return bytes;
  }

 private:
  static constexpr std::int64_t batch_size = 2048;  // Tuned: the levels and values stay in the first cache.

  [[nodiscard]] std::int64_t rows_left() const { return std::ssize(left_) / std::int64_t{sizeof(Value)}; }

  /// Pages before the row are passed over without being unpacked. Returns the end of its row group.
  std::int64_t open_at(std::int64_t row, bool may_be_plain) {
    const auto end = std::ranges::upper_bound(group_ends_, row);
    if (end == group_ends_.end()) throw InputError("the column ends early");
    next_ = end == group_ends_.begin() ? 0 : *(end - 1);
    left_ = {};
    reader_.reset();
    group_ = file_.RowGroup(static_cast<int>(end - group_ends_.begin()));
    pages_ = group_->GetColumnPageReader(leaf_);
    pages_->set_data_page_filter([this, row, has_arrived = false](const parquet::DataPageStats& page) mutable {
      has_arrived = has_arrived || next_ + page.num_values > row;
      if (!has_arrived) next_ += page.num_values;
      return !has_arrived;
    });
    if (!may_be_plain || group_->metadata()->ColumnChunk(leaf_)->has_dictionary_page()) {
      reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(
          parquet::ColumnReader::Make(column_, std::move(pages_)));
    }
    return *end;
  }

  bool take_plain_page() {
    page_ = pages_->NextPage();
    if (!page_ || page_->type() != parquet::PageType::DATA_PAGE) return false;
    const auto& page = static_cast<const parquet::DataPageV1&>(*page_);
    if (page.encoding() != parquet::Encoding::PLAIN || page.num_values() <= 0) return false;
    std::span<const std::uint8_t> bytes(page.data(), page.size());
    if (column_->max_definition_level() > 0) {
      std::array<std::uint8_t, 16> room{};
      const std::span no_nulls(room.data(), encoding::all_defined(page.num_values(), room.data()));
      if (page.definition_level_encoding() != parquet::Encoding::RLE || bytes.size() < no_nulls.size() ||
          !std::ranges::equal(bytes.first(no_nulls.size()), no_nulls)) {
        return false;
      }
      bytes = bytes.subspan(no_nulls.size());
    }
    if (bytes.size() != page.num_values() * sizeof(Value)) return false;
    left_ = bytes;
    return true;
  }

  void decode_batch() {
    std::int64_t count = 0;
    const std::int64_t levels = reader_->ReadBatch(batch_size, levels_.data(), nullptr, values_.data(), &count);
    if (count == 0 || count != levels) throw InputError("a value is missing");
    left_ = {reinterpret_cast<const std::uint8_t*>(values_.data()), count * sizeof(Value)};
  }

  parquet::ParquetFileReader& file_;
  int leaf_;
  const parquet::ColumnDescriptor* column_;
  const std::vector<std::int64_t>& group_ends_;
  std::shared_ptr<parquet::RowGroupReader> group_;
  std::unique_ptr<parquet::PageReader> pages_;
  std::shared_ptr<parquet::Page> page_;
  std::shared_ptr<parquet::TypedColumnReader<Physical>> reader_;  ///< Instead of the last two.
  std::span<const std::uint8_t> left_;                            ///< The values at hand.
  std::int64_t next_ = 0;                                         ///< The row of the first of them.
  std::int64_t end_ = 0;                                          ///< Of the open row group.
  std::array<std::int16_t, batch_size> levels_;
  std::array<Value, batch_size> values_;
};

}  // namespace driftline::io
