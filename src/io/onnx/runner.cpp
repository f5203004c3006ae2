#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "io/onnx/session.hpp"

namespace driftline::io {
namespace {

/// The kernels that ONNX Runtime picks, and so its rounding, can depend on the size of a batch.
constexpr std::int64_t usual_batch = 128;
constexpr std::int64_t largest_tensor = std::int64_t{1} << 26;

OpenOnnxSession spare_onnx_runtime = nullptr;

std::array<std::int64_t, 2> input_extents(const OnnxSession::Graph& graph) {
  if (graph.inputs.size() != 1 || graph.outputs.size() != 1) {
    throw InputError(std::format("the graph must have one input and one output, not {} and {}", graph.inputs.size(),
                                 graph.outputs.size()));
  }
  if (!graph.inputs[0].holds_floats) throw InputError("the input is not a float32 or float16 tensor");
  if (!graph.outputs[0].holds_floats) throw InputError("the output is not a float32 or float16 tensor");
  const std::vector<std::int64_t>& stated = graph.inputs[0].extents;
  if (stated.size() != 2 || stated[1] < 1) {
    throw InputError("the input must have the shape [batch, inputs], with a fixed number of inputs");
  }
  const std::int64_t batch = stated[0] > 0 ? stated[0] : usual_batch;
  if (batch > largest_tensor / stated[1]) {
    throw InputError(std::format("a batch may hold up to {} inputs", largest_tensor));
  }
  return {batch, stated[1]};
}

class OnnxRunner final : public nn::Runner {
 public:
  OnnxRunner(std::unique_ptr<const OnnxSession> session, const OnnxSession::Graph& graph, const OnnxSource& source)
      : session_(std::move(session)), extents_(input_extents(graph)), name_(source.name) {
    if (runs_gpu_kernels(source.execution.backend)) library_ += graph.is_on_gpu ? " on the device" : " on the host";
    // A graph need not state the size of its output, so a trial tells.
    const auto batch = static_cast<std::size_t>(extents_[0]);
    const auto inputs = static_cast<std::size_t>(extents_[1]);
    const OnnxSession::Tensor trial = evaluate(std::vector<float>(batch * inputs));
    if (trial.extents.empty() || trial.extents[0] != extents_[0]) {
      throw InputError("the output must have the shape [batch, outputs]");
    }
    shape_ = {batch, inputs, trial.values.size() / batch};
  }

  [[nodiscard]] std::string_view library() const override { return library_; }
  [[nodiscard]] Shape shape() const override { return shape_; }

  void run(std::span<const float> inputs, std::span<float> outputs) const override {
    const std::vector<float> values = evaluate(inputs).values;
    if (values.size() != outputs.size()) throw InputError("the size of a network's output depends on its input");
    std::ranges::copy(values, outputs.begin());
  }

 private:
  /// A graph that passed its trial may still fail on other values, as in an index out of range.
  [[nodiscard]] OnnxSession::Tensor evaluate(std::span<const float> inputs) const {
    try {
      return session_->run(inputs, extents_);
    } catch (const InputError& error) {
      throw InputError(std::format("ONNX Runtime cannot run {}: {}", name_, error.what()));
    }
  }

  std::unique_ptr<const OnnxSession> session_;
  std::array<std::int64_t, 2> extents_;
  std::string name_;
  std::string library_ = "ONNX Runtime";
  Shape shape_{};
};

}  // namespace

void set_spare_onnx_runtime(OpenOnnxSession open) { spare_onnx_runtime = open; }

nn::Model open_in_onnx_runtime(const OnnxSource& source) {
  const OpenOnnxSession open = linked_onnx_runtime() != nullptr ? linked_onnx_runtime() : spare_onnx_runtime;
  if (open == nullptr)
    throw InputError("this build has no ONNX Runtime; configure one with -DDRIFTLINE_ONNXRUNTIME=ON");
  auto session = open(source);
  const OnnxSession::Graph graph = session->graph();
  return {source.name, std::make_shared<const OnnxRunner>(std::move(session), graph, source), graph.metadata,
          nn::ends_in_sigmoid(source.bytes)};
}

}  // namespace driftline::io
