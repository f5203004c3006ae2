#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "io/onnx/model.hpp"

namespace driftline::io {
namespace {

/// The kernels that ONNX Runtime picks, and so its rounding, can depend on the size of a batch.
constexpr std::int64_t usual_batch = 128;
constexpr std::int64_t largest_tensor = std::int64_t{1} << 26;

bool takes_the_gpu(const Execution& execution) {
  return execution.backend == Backend::cuda &&
         std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") > 0;
}

std::string library_name(const Execution& execution) {
  if (!runs_gpu_kernels(execution.backend)) return "ONNX Runtime";
  return takes_the_gpu(execution) ? "ONNX Runtime on the device" : "ONNX Runtime on the host";
}

Ort::Session open_session(const OnnxSource& source) {
  // Errors reach the user as exceptions, so the log would only repeat them.
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "driftline");
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);  // The finder's own threads each run their batches.
  options.AddConfigEntry(kOrtSessionOptionsModelExternalInitializersFileFolderPath, source.folder.c_str());
  if (takes_the_gpu(source.execution)) {
    Ort::CUDAProviderOptions cuda;
    // TF32 keeps ten bits of each factor, and would move clusters.
    cuda.Update({{"device_id", std::to_string(source.execution.device)}, {"use_tf32", "0"}});
    options.AppendExecutionProvider_CUDA_V2(*cuda);
  }
  return {environment, source.bytes.data(), source.bytes.size(), options};
}

bool is_half(const Ort::TypeInfo& port, std::string_view name) {
  if (port.GetONNXType() == ONNX_TYPE_TENSOR) {
    const auto type = port.GetTensorTypeAndShapeInfo().GetElementType();
    if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) return false;
    if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16) return true;
  }
  throw InputError(std::format("the {} is not a float32 or float16 tensor", name));
}

class OnnxRunner final : public nn::Runner {
 public:
  explicit OnnxRunner(const OnnxSource& source)
      : session_(open_session(source)), name_(source.name), library_(library_name(source.execution)) {
    if (session_.GetInputCount() != 1 || session_.GetOutputCount() != 1) {
      throw InputError(std::format("the graph must have one input and one output, not {} and {}",
                                   session_.GetInputCount(), session_.GetOutputCount()));
    }
    input_name_ = session_.GetInputNames().front();
    output_name_ = session_.GetOutputNames().front();
    const Ort::TypeInfo input = session_.GetInputTypeInfo(0);
    half_input_ = is_half(input, "input");
    half_output_ = is_half(session_.GetOutputTypeInfo(0), "output");
    const std::vector<std::int64_t> extents = input.GetTensorTypeAndShapeInfo().GetShape();
    if (extents.size() != 2 || extents[1] < 1) {
      throw InputError("the input must have the shape [batch, inputs], with a fixed number of inputs");
    }
    extents_ = {extents[0] > 0 ? extents[0] : usual_batch, extents[1]};
    if (extents_[0] > largest_tensor / extents_[1]) {
      throw InputError(std::format("a batch may hold up to {} inputs", largest_tensor));
    }
    // A graph need not state the size of its output, so a trial tells.
    const auto batch = static_cast<std::size_t>(extents_[0]);
    const auto inputs = static_cast<std::size_t>(extents_[1]);
    const Ort::Value trial = evaluate(std::vector<float>(batch * inputs));
    const auto found = trial.GetTensorTypeAndShapeInfo();
    if (found.GetDimensionsCount() == 0 || found.GetShape()[0] != extents_[0]) {
      throw InputError("the output must have the shape [batch, outputs]");
    }
    shape_ = {batch, inputs, found.GetElementCount() / batch};
  }

  [[nodiscard]] std::string_view library() const override { return library_; }
  [[nodiscard]] Shape shape() const override { return shape_; }

  void run(std::span<const float> inputs, std::span<float> outputs) const override {
    const Ort::Value result = evaluate(inputs);
    if (result.GetTensorTypeAndShapeInfo().GetElementCount() != outputs.size()) {
      throw InputError("the size of a network's output depends on its input");
    }
    if (half_output_) {
      std::ranges::transform(std::span(result.GetTensorData<Ort::Float16_t>(), outputs.size()), outputs.begin(),
                             [](Ort::Float16_t value) { return value.ToFloat(); });
    } else {
      std::copy_n(result.GetTensorData<float>(), outputs.size(), outputs.begin());
    }
  }

  [[nodiscard]] std::map<std::string, std::string> metadata() const {
    const Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata all = session_.GetModelMetadata();
    std::map<std::string, std::string> entries;
    for (const auto& key : all.GetCustomMetadataMapKeysAllocated(allocator)) {
      entries[key.get()] = all.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    }
    return entries;
  }

 private:
  [[nodiscard]] Ort::Value evaluate(std::span<const float> inputs) const {
    if (!half_input_) return evaluate_tensor(inputs);
    const std::vector<Ort::Float16_t> halves(inputs.begin(), inputs.end());
    return evaluate_tensor(std::span(halves));
  }

  template <class T>
  [[nodiscard]] Ort::Value evaluate_tensor(std::span<const T> inputs) const {
    // The tensor only borrows the values, and an input is never written.
    const Ort::Value tensor = Ort::Value::CreateTensor(memory_, const_cast<T*>(inputs.data()), inputs.size(),
                                                       extents_.data(), extents_.size());
    const char* input_name = input_name_.c_str();
    const char* output_name = output_name_.c_str();
    try {
      return std::move(session_.Run(Ort::RunOptions{nullptr}, &input_name, &tensor, 1, &output_name, 1).front());
    } catch (const Ort::Exception& error) {
      // A graph that passed its trial may still fail on other values, as in an index out of range.
      throw InputError(std::format("ONNX Runtime cannot run {}: {}", name_, error.what()));
    }
  }

  mutable Ort::Session session_;  ///< Run is not const, but may be called from many threads.
  std::string name_;
  std::string library_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::string input_name_;
  std::string output_name_;
  std::array<std::int64_t, 2> extents_{};
  Shape shape_{};
  bool half_input_ = false;
  bool half_output_ = false;
};

}  // namespace

nn::Model open_in_onnx_runtime(const OnnxSource& source) {
  try {
    const auto runner = std::make_shared<const OnnxRunner>(source);
    return {source.name, runner, runner->metadata(), nn::ends_in_sigmoid(source.bytes)};
  } catch (const Ort::Exception& error) {
    throw InputError(std::format("ONNX Runtime cannot run it: {}", error.what()));
  }
}

}  // namespace driftline::io
