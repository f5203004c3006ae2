#include <algorithm>
#include <array>
#include <ranges>

#include "driftline/error.hpp"
#include "driftline/nn/model.hpp"
#include "nn/onnx_messages.hpp"

namespace driftline::nn {
namespace {

constexpr std::array<std::string_view, 3> squashing{"Sigmoid", "HardSigmoid", "Softmax"};
/// These hand on values of their first input.
constexpr std::array<std::string_view, 11> passing{"Cast",  "Clip",    "Flatten",   "Gather",  "Identity", "Reshape",
                                                   "Slice", "Squeeze", "Transpose", "Dropout", "Unsqueeze"};

bool ends_in_sigmoid(const onnx::Model& model) {
  if (model.outputs.size() != 1) return false;
  std::string_view value = model.outputs.front().name;
  for (const onnx::Node& node : std::views::reverse(model.nodes)) {
    if (std::ranges::count(node.outputs, value) == 0) continue;
    if (std::ranges::count(squashing, node.operation) > 0) return true;
    if (std::ranges::count(passing, node.operation) == 0 || node.inputs.empty()) break;
    value = node.inputs.front();
  }
  return false;
}

}  // namespace

bool ends_in_sigmoid(std::span<const std::byte> file) {
  try {
    return ends_in_sigmoid(onnx::read_model(ProtobufReader(file)));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace driftline::nn
