#include "io/table/frame_columns.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/compute/cast.h>

#include <format>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"

namespace driftline::io {
namespace {

/// All null if there is no such column.
template <class Array>
Array column_as(const Columns& columns, const std::string& name) {
  const auto type = arrow::TypeTraits<typename Array::TypeClass>::type_singleton();
  const arrow::ChunkedArray* column = columns.find(name);
  if (column == nullptr) return Array(checked(arrow::MakeArrayOfNull(type, std::ssize(columns)))->data());
  arrow::ArrayVector chunks;
  naming("the column " + name, [&] {
    for (const auto& chunk : column->chunks())
      chunks.push_back(checked<InputError>(arrow::compute::Cast(*chunk, type)));
  });
  return Array(checked(arrow::Concatenate(chunks))->data());
}

}  // namespace

std::string FrameId::text() const {
  const std::string number = entry ? std::format("entry {}", *entry) : "";
  return file ? std::format("file {}{}{}", *file, entry ? ", " : "", number) : number;
}

std::vector<std::uint32_t> FrameNumbers::of_rows(const Columns& columns) {
  const bool has_files = columns.has("file");
  if (columns.size() == 0 || (!has_files && !columns.has("entry"))) return {};
  const auto files = column_as<arrow::LargeStringArray>(columns, "file");
  const auto entries = column_as<arrow::Int64Array>(columns, "entry");
  std::vector<std::uint32_t> frames(columns.size());
  for (std::int64_t row = 0; row < std::ssize(frames); ++row) {
    if (row > 0 && files[row] == files[row - 1] && entries[row] == entries[row - 1]) {
      frames[row] = frames[row - 1];
      continue;
    }
    // Beside a file with several entries, one with a single frame leaves the entry empty.
    if (has_files ? files[row].value_or("").empty() : entries.IsNull(row))
      throw InputError(std::format("the column {} has no value in row {}", has_files ? "file" : "entry", row));
    if (entries[row].value_or(0) < 0) throw InputError(std::format("the column entry is negative in row {}", row));
    const FrameId id{std::optional<std::string>(files[row]), entries[row]};
    const auto [place, is_new] = numbers_.try_emplace(id, ids_.size());
    if (is_new) ids_.push_back(id);
    frames[row] = place->second;
  }
  return frames;
}

void FrameNumbers::require_one() const {
  if (ids_.size() < 2) return;
  throw InputError(
      std::format("by its column {} it holds several time frames, such as {} and {}; only one is taken here",
                  ids_[0].file == ids_[1].file ? "entry" : "file", ids_[0].text(), ids_[1].text()));
}

void require_one_frame(const Columns& columns) {
  FrameNumbers frames;
  frames.of_rows(columns);
  frames.require_one();
}

}  // namespace driftline::io
