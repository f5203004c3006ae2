#pragma once

#include "driftline/nn/model.hpp"
#include "nn/onnx_messages.hpp"

namespace driftline::nn::onnx {

/// A scalar, a vector or a matrix.
struct Constant {
  std::string_view name;
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

/// From float32 or float16, wherever the values are kept. Throws InputError for anything else.
Constant decode(const Tensor& tensor, const OnnxOptions& options);

}  // namespace driftline::nn::onnx
