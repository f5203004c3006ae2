#include "io/file/content.hpp"

#include <arrow/buffer.h>

#include <array>
#include <format>
#include <string_view>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"

namespace driftline::io {
namespace {

using namespace std::string_view_literals;

struct Mark {
  std::string_view bytes;
  Content content;
  std::string_view what;
};

constexpr std::array<Mark, 10> marks{{
    {"\x1F\x8B", Content::gzip, "gzip, which its name does not say; unpack it, or add .gz to a text, .npy or .zs file"},
    {"PAR1\x15", Content::parquet, "Parquet, so its name must end in .parquet"},
    {"root\0"sv, Content::root, "a ROOT file, so its name must end in .root"},
    {"PK\x03\x04", Content::foreign, "a zip archive, as .xlsx and .npz are; save the table or array on its own"},
    {"\x28\xB5\x2F\xFD", Content::foreign, "compressed by zstd; unpack it"},
    {"\xFD\x37zXZ", Content::foreign, "compressed by xz; unpack it"},
    {"BZh9", Content::foreign, "compressed by bzip2; unpack it"},
    {"\x89HDF", Content::foreign, "HDF5; save it as Parquet or .npy"},
    {"ARROW1\0"sv, Content::foreign, "Arrow's Feather format; save it as Parquet"},
    {"version https://git-lfs", Content::foreign, "a pointer of Git LFS; git lfs pull fetches the file"},
}};

}  // namespace

Content require_content(arrow::io::RandomAccessFile& file, Content expected) {
  const auto start = checked<InputError>(file.ReadAt(0, 32));
  checked<InputError>(file.Seek(0));
  for (const Mark& mark : marks) {
    if (!std::string_view(*start).starts_with(mark.bytes)) continue;
    if (mark.content != expected) throw InputError(std::format("its content is {}", mark.what));
    return mark.content;
  }
  return Content::unmarked;
}

}  // namespace driftline::io
