#include <arrow/array/array_binary.h>
#include <arrow/buffer.h>
#include <arrow/csv/reader.h>
#include <arrow/io/transform.h>
#include <arrow/table.h>

#include <algorithm>
#include <array>
#include <format>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

constexpr std::int64_t header_search_bytes = 1 << 16;
constexpr std::string_view separators = ",;\t| ";
constexpr std::string_view blanks = ",;\t| \r\n\"";

struct Header {
  std::vector<std::string> names;
  char separator = ',';
  int lines = 0;          ///< Up to and with the header.
  std::string_view body;  ///< The start of what follows.
};

std::vector<std::string> split_names(std::string_view line, char separator) {
  std::vector<std::string> names(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"' && (quoted || names.back().empty() || names.back().front() == '"')) quoted = !quoted;
    if (letter == separator && !quoted) {
      names.emplace_back();
    } else {
      names.back() += letter;
    }
  }
  std::ranges::transform(names, names.begin(), plain_name);
  return names;
}

/// The first line that holds the required names shows the separator and where the table starts.
Header find_header(std::string_view text, Wanted wanted) {
  const auto missing_from = [&](const std::vector<std::string>& names) {
    std::vector<std::string> missing;
    for (const WantedColumn& column : wanted) {
      if (column.required && std::ranges::count(names, column.name) == 0) missing.emplace_back(column.name);
    }
    return missing;
  };
  const std::vector<std::string> required = missing_from({});
  std::vector<std::string> fewest_missing = required;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (int lines = 1; !text.empty(); ++lines) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (line.starts_with("# ")) line.remove_prefix(2);  // As numpy.savetxt writes a header.
    for (const char separator : separators) {
      std::vector<std::string> names = split_names(line, separator);
      std::vector<std::string> missing = missing_from(names);
      if (missing.empty()) return {std::move(names), separator, lines, text};
      if (missing.size() < fewest_missing.size()) fewest_missing = std::move(missing);
    }
  }
  if (fewest_missing != required) throw InputError("the header has no column " + joined(fewest_missing));
  throw InputError(std::format("no header line of UTF-8 text names the columns {}", joined(required)));
}

std::shared_ptr<arrow::DataType> type_of(const WantedColumn& column) {
  if (column.type == WantedColumn::Type::text) return arrow::utf8();
  // Integers are read as doubles, because spreadsheets and NumPy write 3 as 3.0.
  return column.type == WantedColumn::Type::float32 ? arrow::float32() : arrow::float64();
}

/// Spreadsheets save an empty row as a line of separators, which arrives as nulls.
Table without_empty_rows(const Table& table) {
  const auto is_text = [](const auto& values) { return values->type()->id() == arrow::Type::STRING; };
  if (std::ranges::any_of(table->columns(),
                          [&](const auto& column) { return !is_text(column) && column->null_count() == 0; }))
    return table;
  std::vector<bool> filled(table->num_rows());
  for (const auto& column : table->columns()) {
    std::size_t row = 0;
    for (const auto& chunk : column->chunks()) {
      for (std::int64_t index = 0; index < chunk->length(); ++index, ++row) {
        if (is_text(chunk) ? !trimmed(static_cast<const arrow::StringArray&>(*chunk).GetView(index)).empty()
                           : chunk->IsValid(index))
          filled[row] = true;
      }
    }
  }
  const Table whole = checked(table->CombineChunks());
  std::vector<Table> stretches{whole->Slice(0, 0)};
  for (auto first = filled.begin(); first != filled.end();) {
    const auto end = std::find(first, filled.end(), false);
    stretches.push_back(whole->Slice(first - filled.begin(), end - first));
    first = std::find(end, filled.end(), true);
  }
  return checked(arrow::ConcatenateTables(stretches));
}

/// Arrow counts columns from 0, and users know them by name.
std::string with_column_name(const std::string& message, const Header& header) {
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const std::string prefix = std::format("In CSV column #{}:", column);
    if (message.starts_with(prefix))
      return std::format("column {}:{}", header.names[column], message.substr(prefix.size()));
  }
  return message;
}

bool stumbled_on_a_comma(const arrow::Status& status) {
  const std::string& message = status.message();
  return message.find(',', message.find("invalid value '")) != std::string::npos;
}

/// Text does not state its rows, and so a file far past the limit is stopped on its way. Some lines may be empty.
std::shared_ptr<arrow::io::InputStream> open_within(const std::filesystem::path& path, const RowLimit& limit) {
  if (limit.most == INT64_MAX) return open_stream(path);
  const auto count_lines =
      [limit, lines = -header_search_bytes, quoted = false](
          const std::shared_ptr<arrow::Buffer>& block) mutable -> arrow::Result<std::shared_ptr<arrow::Buffer>> {
    for (const char letter : std::string_view(*block)) {
      quoted ^= letter == '"';
      lines += letter == '\n' && !quoted ? 1 : 0;
    }
    if (lines / 2 <= limit.most) return block;
    return arrow::Status::Invalid(std::format("its {} are over the limit of {}", limit.what, limit.most));
  };
  return std::make_shared<arrow::io::TransformInputStream>(open_stream(path), count_lines);
}

arrow::Result<Table> read_rows(const std::filesystem::path& path, const Header& header,
                               const arrow::csv::ConvertOptions& convert, const RowLimit& limit) {
  auto read = arrow::csv::ReadOptions::Defaults();
  read.use_threads = false;  // Only then do errors give the row.
  read.skip_rows = header.lines;
  read.column_names = header.names;
  auto parse = arrow::csv::ParseOptions::Defaults();
  parse.delimiter = header.separator;
  parse.newlines_in_values = true;
  parse.invalid_row_handler = [](const arrow::csv::InvalidRow& row) {
    return trimmed(row.text, blanks).empty() ? arrow::csv::InvalidRowResult::Skip : arrow::csv::InvalidRowResult::Error;
  };
  const auto& context = arrow::io::default_io_context();
  return checked<InputError>(arrow::csv::TableReader::Make(context, open_within(path, limit), read, parse, convert))
      ->Read();
}

}  // namespace

bool is_text_with_column(const TableSource& source, std::string_view name) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  if (path == nullptr || format_of(*path) != Format::csv) return false;
  const auto start = checked<InputError>(open_stream(*path)->Read(header_search_bytes));
  try {
    find_header(std::string_view(*start), std::array{WantedColumn{name}});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Table read_csv(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit) {
  const auto start = checked<InputError>(open_stream(path)->Read(header_search_bytes));
  const Header header = find_header(std::string_view(*start), wanted);

  auto convert = arrow::csv::ConvertOptions::Defaults();
  convert.null_values = {""};  // "NaN" is a value, and is refused as one.
  arrow::FieldVector fields;
  std::vector<std::string> names = header.names;
  if (!is_wanted(other_columns.name, wanted)) {
    names.clear();
    for (const WantedColumn& column : wanted) names.emplace_back(column.name);
  }
  for (const std::string& name : names) {
    const auto count = name.empty() ? 0 : std::ranges::count(header.names, name);
    if (count > 1) throw InputError(std::format("the header names the column {} more than once", name));
    if (count == 0) continue;
    const auto known = std::ranges::find(wanted, name, &WantedColumn::name);
    fields.push_back(arrow::field(name, type_of(known != wanted.end() ? *known : other_columns)));
    convert.include_columns.push_back(name);
    if (known != wanted.end()) convert.column_types.emplace(name, type_of(*known));
  }
  if (start->size() < header_search_bytes && trimmed(header.body, blanks).empty()) {
    return checked(arrow::Table::MakeEmpty(arrow::schema(fields)));
  }

  auto table = read_rows(path, header, convert, limit);
  // Where the comma is the decimal mark, spreadsheets separate by semicolons. Between tabs, 1,250 could be either.
  const bool has_decimal_commas = header.separator == ';' && stumbled_on_a_comma(table.status());
  if (has_decimal_commas) {
    convert.decimal_point = ',';
    table = read_rows(path, header, convert, limit);
  }
  if (table.status().IsInvalid()) {
    throw InputError(with_column_name(table.status().message(), header) +
                     (has_decimal_commas ? " (the comma is taken for the decimal mark)" : ""));
  }
  return without_empty_rows(checked<InputError>(table));
}

}  // namespace driftline::io
