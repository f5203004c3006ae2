#include "io/table/parquet_page.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/chunked_array.h>
#include <arrow/util/compression.h>
#include <parquet/statistics.h>

#include <limits>

#include "io/file/arrow_status.hpp"
#include "io/table/number_types.hpp"
#include "io/table/parquet_encodings.hpp"

namespace driftline::io {
namespace {

template <class T>
parquet::EncodedStatistics statistics_of(std::span<const T> values, const parquet::ColumnDescriptor& descriptor) {
  using Physical = std::conditional_t<std::is_integral_v<T>, parquet::Int32Type,
                                      std::conditional_t<sizeof(T) == 4, parquet::FloatType, parquet::DoubleType>>;
  // Floats keep their order of operations, so only separate lanes become vectors.
  constexpr std::size_t lanes = 32;
  std::array<T, lanes> least;
  std::array<T, lanes> most;
  least.fill(std::numeric_limits<T>::max());
  most.fill(std::numeric_limits<T>::lowest());
  const auto note = [&](std::size_t first, std::size_t count) {
#pragma GCC unroll 1  // Unrolled first, it would stay scalar.
    for (std::size_t lane = 0; lane < count; ++lane) {
      const T value = values[first + lane];
      least[lane] = value < least[lane] ? value : least[lane];
      most[lane] = value > most[lane] ? value : most[lane];
    }
  };
  const std::size_t whole = values.size() / lanes * lanes;
  for (std::size_t first = 0; first < whole; first += lanes) note(first, lanes);
  note(whole, values.size() - whole);
  using Stored = Physical::c_type;
  const std::array ends{static_cast<Stored>(std::ranges::min(least)), static_cast<Stored>(std::ranges::max(most))};
  const auto statistics = parquet::MakeStatistics<Physical>(&descriptor);
  statistics->Update(ends.data(), ends.size(), 0);
  parquet::EncodedStatistics encoded = statistics->Encode();
  encoded.set_is_signed(descriptor.sort_order() == parquet::SortOrder::SIGNED);
  return encoded;
}

std::shared_ptr<arrow::Buffer> under_zstd(std::span<const std::uint8_t> bytes) {
  const auto codec = checked(arrow::util::Codec::Create(arrow::Compression::ZSTD, 1));
  const std::shared_ptr<arrow::Buffer> room =
      checked(arrow::AllocateBuffer(codec->MaxCompressedLen(std::ssize(bytes), bytes.data())));
  return arrow::SliceBuffer(
      room, 0, checked(codec->Compress(std::ssize(bytes), bytes.data(), room->size(), room->mutable_data())));
}

template <class T>
parquet::DataPageV1 page_of(std::span<const T> values, const parquet::ColumnDescriptor& descriptor) {
  constexpr std::int64_t headers = 1024;  // Margin: with a last block's padding.
  constexpr std::int64_t bytes_per_value = std::max<std::int64_t>(sizeof(T), 5);
  const auto room = checked(arrow::AllocateBuffer(headers + bytes_per_value * std::ssize(values)));
  std::uint8_t* end = encoding::all_defined(values.size(), room->mutable_data());
  if constexpr (std::is_integral_v<T>) {
    end = encoding::delta_binary_packed(values, end);
  } else {
    end = encoding::byte_stream_split(values, end);
  }
  const std::span<const std::uint8_t> bytes(room->mutable_data(), end);
  using parquet::Encoding;
  return {under_zstd(bytes),
          static_cast<std::int32_t>(values.size()),
          std::is_integral_v<T> ? Encoding::DELTA_BINARY_PACKED : Encoding::BYTE_STREAM_SPLIT,
          Encoding::RLE,
          Encoding::RLE,
          std::ssize(bytes),
          statistics_of(values, descriptor)};
}

}  // namespace

std::optional<parquet::DataPageV1> page_of_numbers(const arrow::ChunkedArray& column,
                                                   const parquet::ColumnDescriptor& descriptor) {
  const arrow::DataType& type = *column.type();
  if (!arrow::is_numeric(type.id()) || type.id() == arrow::Type::HALF_FLOAT) return std::nullopt;
  if (column.null_count() > 0 || descriptor.max_definition_level() != 1) return std::nullopt;
  return with_number_type(kind_of(type), type.byte_width(), [&]<class T>(T) -> std::optional<parquet::DataPageV1> {
    if constexpr (std::is_integral_v<T> && sizeof(T) > 4) {
      return std::nullopt;
    } else {
      const auto whole = checked(arrow::Concatenate(column.chunks()));
      return page_of(std::span(whole->data()->template GetValues<T>(1), whole->length()), descriptor);
    }
  });
}

}  // namespace driftline::io
