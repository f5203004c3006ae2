#pragma once

#include <arrow/util/endian.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

// One object of a ROOT file, as it was streamed. This needs no ROOT, which the Python module goes without, and no
// dictionary. Errors come without the file's name.

namespace driftline::io {

/// Takes ROOT's big-endian fields one after the other. Throws InputError past their end.
class RootFields {
 public:
  explicit RootFields(std::string_view bytes) : left_(bytes) {}

  std::string_view bytes(std::size_t count);
  std::string_view text();
  template <class T>
  T number() {
    T value{};
    bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return arrow::bit_util::FromBigEndian(value);
  }
  /// Those of an object or a container, which states its length. They start with its version.
  RootFields counted();

 private:
  std::string_view left_;
};

/// The latest object in the top folder that has one of `names`, unpacked. It must be of this class.
std::string read_root_object(const std::filesystem::path& path, std::span<const std::string_view> names,
                             std::string_view class_name);

}  // namespace driftline::io
