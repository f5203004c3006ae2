#include "nn/onnx_tensor.hpp"

#include <hwy/base.h>

#include <charconv>
#include <cstring>
#include <utility>

namespace driftline::nn::onnx {
namespace {

static_assert(std::endian::native == std::endian::little, "raw data is copied as it is");

float from_half(std::uint16_t bits) { return hwy::F32FromF16(hwy::BitCastScalar<hwy::float16_t>(bits)); }

std::size_t value_bytes(const Tensor& tensor) { return tensor.type == float32 ? 4 : 2; }

std::vector<float> raw_values(const Tensor& tensor, std::string_view bytes) {
  if (bytes.size() % value_bytes(tensor) != 0) throw InputError("the last value is cut short");
  std::vector<float> values(bytes.size() / value_bytes(tensor));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes[i * value_bytes(tensor)], value_bytes(tensor));
    values[i] = tensor.type == float32 ? std::bit_cast<float>(bits) : from_half(static_cast<std::uint16_t>(bits));
  }
  return values;
}

std::string external_bytes(const Tensor& tensor, std::size_t size, const OnnxOptions& options) {
  if (!options.read_external) throw InputError("external data is not supported; save the model as one file");
  const auto location = tensor.whereabouts.find("location");
  if (location == tensor.whereabouts.end()) throw InputError("the external data has no location");
  std::uint64_t offset = 0;
  if (const auto given = tensor.whereabouts.find("offset"); given != tensor.whereabouts.end()) {
    const char* end = std::to_address(given->second.end());
    const auto parsed = std::from_chars(std::to_address(given->second.begin()), end, offset);
    if (parsed.ec != std::errc{} || parsed.ptr != end) throw InputError("the external data's offset is not a number");
  }
  return options.read_external(location->second, offset, size * value_bytes(tensor));
}

}  // namespace

Constant decode(const Tensor& tensor, const OnnxOptions& options) {
  if (tensor.shape.size() > 2) throw InputError("there are more than two dimensions");
  std::size_t size = 1;
  for (const std::int64_t extent : tensor.shape) {
    if (extent < 1 || std::cmp_greater(extent, options.max_width)) {
      throw InputError(std::format("a dimension must be 1 to {}, not {}", options.max_width, extent));
    }
    size *= extent;
  }
  if (tensor.type != float32 && tensor.type != float16) {
    throw InputError(std::format("the data type is {}, not float32 or float16", tensor.type));
  }
  Constant constant{tensor.name, tensor.shape};
  if (tensor.external) {
    constant.values = raw_values(tensor, external_bytes(tensor, size, options));
  } else if (!tensor.raw.empty()) {
    constant.values = raw_values(tensor, tensor.raw);
  } else if (tensor.type == float32) {
    constant.values = tensor.floats;
  } else {
    for (const std::int64_t bits : tensor.integers)
      constant.values.push_back(from_half(static_cast<std::uint16_t>(bits)));
  }
  if (constant.values.size() != size) {
    throw InputError(std::format("the shape needs {} values, but there are {}", size, constant.values.size()));
  }
  return constant;
}

}  // namespace driftline::nn::onnx
