#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/onnx/model.hpp"

namespace driftline::io {

/// A graph in ONNX Runtime: in the library that the build links or, failing that, in the Python package. Whatever the
/// runtime refuses is an InputError. Safe to share between threads.
class OnnxSession {
 public:
  struct Port {
    bool holds_floats;                  ///< It is a tensor of float32 or float16.
    std::vector<std::int64_t> extents;  ///< Not positive where the graph leaves one open.
  };
  struct Graph {
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::map<std::string, std::string> metadata;
    bool is_on_gpu;
  };
  struct Tensor {
    std::vector<std::int64_t> extents;
    std::vector<float> values;
  };

  virtual ~OnnxSession() = default;

  [[nodiscard]] virtual Graph graph() const = 0;
  /// For a graph with one input and one output, which hold floats.
  [[nodiscard]] virtual Tensor run(std::span<const float> inputs, std::array<std::int64_t, 2> extents) const = 0;
};

using OpenOnnxSession = std::unique_ptr<const OnnxSession> (*)(const OnnxSource& source);

/// Null in a build without ONNX Runtime.
OpenOnnxSession linked_onnx_runtime();
/// For such a build. Call it before other threads start.
void set_spare_onnx_runtime(OpenOnnxSession open);

}  // namespace driftline::io
