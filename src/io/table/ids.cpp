// Columns of 64-bit ids, which a double cannot carry.
#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/table.h>

#include <charconv>
#include <cmath>
#include <format>
#include <optional>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/columns.hpp"

namespace driftline::io {
namespace {

std::optional<std::int64_t> whole_below(double value, double limit) {
  if (std::abs(value) < limit && value == std::floor(value)) return static_cast<std::int64_t>(value);
  return std::nullopt;
}

std::optional<std::int64_t> id_in(std::string_view text) {
  constexpr double rounded_from = 1e11;  // Spreadsheets save a longer number as 4.50367E+15.
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  std::uint64_t id = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), id);
  if (error == std::errc{} && end == digits.data() + digits.size()) return static_cast<std::int64_t>(id);
  return whole_below(parse_number(text).value_or(NAN),
                     text.find_first_of("eE") == std::string_view::npos ? 0x1p53 : rounded_from);
}

}  // namespace

std::vector<std::int64_t> Columns::get_ids(std::string_view name) {
  const arrow::ChunkedArray& column = require(name);
  std::vector<std::int64_t> ids;
  ids.reserve(size());
  const auto take = [&](std::optional<std::int64_t> id, const auto& spelling) {
    if (!id) {
      throw InputError(std::format("{} {}: the {} is '{}', which is no whole number or may have lost digits", item_,
                                   ids.size(), name, spelling));
    }
    ids.push_back(*id);
  };
  const arrow::DataType* type = column.type().get();
  if (type->id() == arrow::Type::DICTIONARY) type = static_cast<const arrow::DictionaryType*>(type)->value_type().get();
  if (arrow::is_floating(type->id())) {
    const double exact_below = type->id() == arrow::Type::DOUBLE ? 0x1p53 : 0x1p24;
    for (const double value : get<double>(name)) take(whole_below(value, exact_below), value);
  } else if (arrow::is_integer(type->id()) && column.null_count() == 0) {
    for (const auto& chunk : column.chunks()) {
      const auto cast = checked(arrow::compute::Cast(*chunk, arrow::int64(), arrow::compute::CastOptions::Unsafe()));
      const auto* values = cast->data()->GetValues<std::int64_t>(1);
      ids.insert(ids.end(), values, values + cast->length());
    }
  } else {
    for (const std::string& text : get_text(name)) take(id_in(text), text);
  }
  return ids;
}

}  // namespace driftline::io
