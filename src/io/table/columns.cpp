#include "io/table/columns.hpp"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/table.h>

#include <charconv>
#include <limits>
#include <ranges>

#include "core/text.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"
#include "io/table/number_types.hpp"

namespace driftline::io {
namespace {

/// Booleans, half floats, decimals and pandas' categories are rare enough to go through Arrow's cast.
std::shared_ptr<arrow::Array> as_plain_numbers(const std::shared_ptr<arrow::Array>& chunk, std::string_view name) {
  const arrow::Type::type type = chunk->type_id();
  if (arrow::is_numeric(type) && type != arrow::Type::HALF_FLOAT) return chunk;
  const auto cast = arrow::compute::Cast(*chunk, arrow::float64());
  if (!cast.ok()) throw InputError(std::format("the column {} holds {}, not numbers", name, chunk->type()->ToString()));
  return *cast;
}

void append_words(std::string_view text, tpc::LabelLists& lists, std::string_view item) {
  for (const auto word : std::views::split(text, ' ')) {
    if (word.empty()) continue;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), lists.values.emplace_back());
    if (error == std::errc{} && end == word.data() + word.size()) continue;
    throw InputError(std::format("{} {}: the labels '{}' are not integers with spaces between them", item,
                                 lists.offsets.size() - 1, text));
  }
}

void append_labels(const arrow::Array& chunk, tpc::LabelLists& lists, std::string_view item) {
  const auto cast_to = [&](const std::shared_ptr<arrow::DataType>& type) {
    return checked<InputError>(arrow::compute::Cast(chunk, type));
  };
  const auto end_list = [&] { lists.offsets.push_back(std::ssize(lists.values)); };
  if (!arrow::is_list_like(chunk.type_id())) {
    const arrow::LargeStringArray texts(cast_to(arrow::large_utf8())->data());
    for (const auto text : texts) {
      append_words(text.value_or(""), lists, item);
      end_list();
    }
    return;
  }
  const arrow::LargeListArray rows(cast_to(arrow::large_list(arrow::int64()))->data());
  const arrow::Int64Array values(rows.values()->data());
  for (std::int64_t row = 0; row < rows.length(); ++row) {
    for (auto index = rows.value_offset(row); rows.IsValid(row) && index < rows.value_offset(row + 1); ++index) {
      if (values.IsNull(index))
        throw InputError(std::format("{} {}: one of its labels is missing", item, lists.offsets.size() - 1));
      lists.values.push_back(values.Value(index));
    }
    end_list();
  }
}

}  // namespace

std::size_t Columns::size() const { return table_->num_rows(); }

const arrow::ChunkedArray* Columns::find(std::string_view name) const {
  const arrow::ChunkedArray* found = nullptr;
  for (int index = 0; index < table_->num_columns(); ++index) {
    if (plain_name(table_->field(index)->name()) != name) continue;
    if (found != nullptr) throw InputError(std::format("there is more than one column {}", name));
    found = table_->column(index).get();
  }
  return found;
}

const arrow::ChunkedArray& Columns::require(std::string_view name) const {
  if (const arrow::ChunkedArray* column = find(name)) return *column;
  throw InputError(std::format("there is no column {}", name));
}

template <class T>
std::span<const T> Columns::get(std::string_view name) {
  const arrow::ChunkedArray& column = require(name);
  if (column.num_chunks() == 1 && column.null_count() == 0 &&
      column.type()->id() == arrow::CTypeTraits<T>::ArrowType::type_id) {
    return {column.chunk(0)->data()->GetValues<T>(1), size()};
  }
  std::vector<T> values;
  values.reserve(size());
  for (const auto& given : column.chunks()) {
    const std::shared_ptr<arrow::Array> chunk = as_plain_numbers(given, name);
    for (std::int64_t index = 0; chunk->null_count() > 0; ++index) {
      if (chunk->IsNull(index))
        throw InputError(std::format("{} {}: the {} is missing or NaN", item_, values.size() + index, name));
    }
    with_number_type(kind_of(*chunk->type()), chunk->type()->byte_width(), [&]<class From>(From) {
      for (const From value : std::span(chunk->data()->GetValues<From>(1), chunk->length())) {
        if (!fits<T>(value)) {
          throw InputError(std::format(
              "{} {}: the {} is {}, which is {}", item_, values.size(), name, +value,
              +value < 0 ? "negative" : std::format("not an integer up to {}", +std::numeric_limits<T>::max())));
        }
        values.push_back(convert_number<T>(value));
      }
    });
  }
  return keep(std::move(values));
}

template std::span<const std::uint8_t> Columns::get(std::string_view);
template std::span<const std::uint16_t> Columns::get(std::string_view);
template std::span<const std::uint32_t> Columns::get(std::string_view);
template std::span<const std::int32_t> Columns::get(std::string_view);
template std::span<const float> Columns::get(std::string_view);
template std::span<const double> Columns::get(std::string_view);

std::vector<std::string> Columns::get_text(std::string_view name) const {
  std::vector<std::string> texts;
  for (const auto& chunk : require(name).chunks()) {
    const arrow::LargeStringArray strings(
        checked<InputError>(arrow::compute::Cast(*chunk, arrow::large_utf8()))->data());
    for (const auto text : strings) {
      if (!text) throw InputError(std::format("{} {}: the {} is missing", item_, texts.size(), name));
      texts.emplace_back(trimmed(*text));
    }
  }
  return texts;
}

const tpc::LabelLists& Columns::get_labels(std::string_view name) {
  tpc::LabelLists lists{.offsets = {0}};
  for (const auto& chunk : require(name).chunks()) append_labels(*chunk, lists, item_);
  return keep(std::move(lists));
}

const tpc::LabelLists& Columns::get_lists(std::string_view name) {
  for (const auto& chunk : require(name).chunks()) {
    if (!arrow::is_list_like(chunk->type_id())) continue;
    const arrow::LargeListArray rows(
        checked<InputError>(arrow::compute::Cast(*chunk, arrow::large_list(arrow::int64())))->data());
    if (rows.null_count() > 0 || checked(rows.Flatten())->null_count() > 0)
      throw InputError(std::format("the column {} holds a null", name));
  }
  return get_labels(name);
}

}  // namespace driftline::io
