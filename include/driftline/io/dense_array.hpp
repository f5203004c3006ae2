#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace driftline::io {

/// Numbers in native byte order, described as NumPy describes them.
struct DenseArray {
  const std::byte* data = nullptr;
  char kind = 'f';  ///< 'f', 'i' or 'u'.
  int item_bytes = 4;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> byte_strides;
  std::shared_ptr<const void> owner;
};

}  // namespace driftline::io
