// NumPy's format: a npy_magic string, a version, the length of a Python dictionary, that dictionary, and the data.
#include <arrow/buffer_builder.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <regex>

#include "core/text.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/builder.hpp"
#include "io/table/formats.hpp"
#include "io/table/number_types.hpp"

namespace driftline::io {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::uint32_t longest_header = 10000;  // NumPy's own limit.
constexpr double beyond_any_file = 1e18;

struct Field {
  std::string name;
  bool big_endian;
  char kind;
  int bytes;
};

struct NpyHeader {
  std::vector<Field> fields;  ///< A plain array has one, without a name.
  std::vector<std::int64_t> shape;
  bool fortran_order;
};

std::string read_exactly(arrow::io::InputStream& stream, std::int64_t bytes) {
  std::string text = checked<InputError>(stream.Read(bytes))->ToString();
  if (std::ssize(text) != bytes) throw InputError("the file ends inside its .npy header");
  return text;
}

NpyHeader read_header(arrow::io::InputStream& stream) {
  const std::string start = read_exactly(stream, npy_magic.size() + 2);
  if (!start.starts_with(npy_magic)) throw InputError("this is not a .npy file");
  const std::string length_bytes = read_exactly(stream, start[npy_magic.size()] == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > longest_header) throw InputError(std::format("the .npy header is over {} bytes long", longest_header));
  const std::string text = read_exactly(stream, length);

  NpyHeader header{.fortran_order = text.find("'fortran_order': True") != std::string::npos};
  static const std::regex field(
      R"re((?:\(('[^']{0,200}'|"[^"]{0,200}"),|'descr':) '([<>|])([a-zA-Z])(\d{0,4})[^']{0,20}'(, \()?)re");
  for (std::sregex_iterator match(text.begin(), text.end(), field), end; match != end; ++match) {
    const auto& part = *match;
    if (part[4].length() == 0 || part[5].matched)
      throw InputError("the array holds objects or arrays, not plain numbers");
    header.fields.push_back(
        {plain_name(part.str(1)), part[2] == ">", *part[3].first, std::stoi(part[4]) * (part[3] == "U" ? 4 : 1)});
  }
  static const std::regex shape(R"('shape': \(([\d, ]{0,700})\))");
  std::smatch sizes;
  if (header.fields.empty() || !std::regex_search(text, sizes, shape)) throw InputError("the .npy header is damaged");
  const std::string list = sizes[1];
  for (const auto size : std::views::split(list, ',')) {
    if (const auto number = parse_number(trimmed({size.begin(), size.end()})))
      header.shape.push_back(static_cast<std::int64_t>(std::min(*number, beyond_any_file)));
  }
  return header;
}

/// Grows with what the file really holds, not with what its header claims. Calls `admit` once the file proves large.
std::shared_ptr<arrow::Buffer> read_data(arrow::io::InputStream& stream, double claimed_bytes,
                                         const std::function<void()>& admit) {
  constexpr std::int64_t block_bytes = 1 << 22;
  arrow::BufferBuilder data;
  while (static_cast<double>(data.length()) < claimed_bytes) {
    if (data.length() == block_bytes) admit();
    const auto block = checked<InputError>(stream.Read(block_bytes));
    if (block->size() == 0) {
      throw InputError(std::format("the file is truncated: its header promises {:.0f} bytes of data and it holds {}",
                                   claimed_bytes, data.length()));
    }
    checked(data.Append(block->data(), block->size()));
  }
  // Reading to the end also has gzip check its sum.
  if (static_cast<double>(data.length()) > claimed_bytes || checked<InputError>(stream.Read(1))->size() > 0)
    throw InputError("the file holds more than the array that its header describes; save each array to its own file");
  return checked(data.Finish());
}

Table table_of(const NpyHeader& header, Wanted wanted, const std::uint8_t* data, std::int64_t records,
               int record_bytes) {
  TableBuilder table;
  for (const Field& field : header.fields) {
    const bool is_number = std::string_view("fiub").find(field.kind) != std::string_view::npos;
    if (is_wanted(field.name, wanted)) {
      if (!is_number) throw InputError(std::format("the field {} does not hold numbers", field.name));
      with_number_type(field.kind, field.bytes, [&]<class T>(T) {
        std::vector<T> values(records);
        for (std::int64_t record = 0; record < records; ++record)
          std::memcpy(&values[record], data + record * record_bytes, sizeof(T));
        table.add(field.name, std::move(values));
      });
    }
    data += field.bytes;
  }
  return table.table();
}

}  // namespace

std::variant<Table, DenseArray> read_npy(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit,
                                         const std::function<void(const DenseArray&)>& admit) {
  const auto stream = open_stream(path);
  const NpyHeader header = read_header(*stream);
  int record_bytes = 0;
  for (const Field& field : header.fields) record_bytes += field.bytes;
  double claimed_records = 1;
  for (const std::int64_t size : header.shape)
    claimed_records = std::min(claimed_records * static_cast<double>(size), beyond_any_file);
  if (record_bytes == 0) throw InputError("the array's type has no size");
  const auto records = static_cast<std::int64_t>(claimed_records);
  const Field& first = header.fields.front();
  const bool is_table = !first.name.empty() || header.fields.size() > 1;
  DenseArray array{nullptr, first.kind, first.bytes, header.shape, header.shape};
  const std::shared_ptr<arrow::Buffer> data = read_data(*stream, claimed_records * record_bytes, [&] {
    if (is_table) limit.require(records);
    if (!is_table && admit) admit(array);
  });

  std::int64_t offset = 0;
  for (const Field& field : header.fields) {
    for (std::int64_t record = 0; field.big_endian && record < records; ++record) {
      std::ranges::reverse(std::span(data->mutable_data() + record * record_bytes + offset, field.bytes));
    }
    offset += field.bytes;
  }
  if (is_table) return table_of(header, wanted, data->data(), records, record_bytes);

  array.data = data->data_as<std::byte>();
  array.owner = data;
  std::int64_t stride = records == 0 ? 0 : first.bytes;
  for (std::size_t step = 0; step < header.shape.size(); ++step) {
    const std::size_t axis = header.fortran_order ? step : header.shape.size() - 1 - step;
    array.byte_strides[axis] = stride;
    stride *= header.shape[axis];
  }
  return array;
}

}  // namespace driftline::io
