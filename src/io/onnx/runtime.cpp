#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "io/onnx/session.hpp"

namespace driftline::io {
namespace {

bool takes_the_gpu(const Execution& execution) {
  return execution.backend == Backend::cuda &&
         std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") > 0;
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

bool holds(const Ort::TypeInfo& port, ONNXTensorElementDataType type) {
  return port.GetONNXType() == ONNX_TYPE_TENSOR && port.GetTensorTypeAndShapeInfo().GetElementType() == type;
}

OnnxSession::Port port_of(const Ort::TypeInfo& port) {
  if (!holds(port, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) && !holds(port, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16))
    return {false, {}};
  return {true, port.GetTensorTypeAndShapeInfo().GetShape()};
}

OnnxSession::Tensor floats_of(const Ort::Value& value) {
  const auto about = value.GetTensorTypeAndShapeInfo();
  OnnxSession::Tensor tensor{about.GetShape(), std::vector<float>(about.GetElementCount())};
  if (about.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16) {
    std::ranges::transform(std::span(value.GetTensorData<Ort::Float16_t>(), tensor.values.size()),
                           tensor.values.begin(), [](Ort::Float16_t half) { return half.ToFloat(); });
  } else {
    std::copy_n(value.GetTensorData<float>(), tensor.values.size(), tensor.values.begin());
  }
  return tensor;
}

class LinkedSession final : public OnnxSession {
 public:
  explicit LinkedSession(const OnnxSource& source)
      : session_(open_session(source)),
        input_names_(session_.GetInputNames()),
        output_names_(session_.GetOutputNames()),
        half_input_(!input_names_.empty() &&
                    holds(session_.GetInputTypeInfo(0), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16)),
        is_on_gpu_(takes_the_gpu(source.execution)) {}

  [[nodiscard]] Graph graph() const override {
    Graph found{.is_on_gpu = is_on_gpu_};
    for (std::size_t i = 0; i < input_names_.size(); ++i) found.inputs.push_back(port_of(session_.GetInputTypeInfo(i)));
    for (std::size_t i = 0; i < output_names_.size(); ++i)
      found.outputs.push_back(port_of(session_.GetOutputTypeInfo(i)));
    const Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata all = session_.GetModelMetadata();
    for (const auto& key : all.GetCustomMetadataMapKeysAllocated(allocator)) {
      found.metadata[key.get()] = all.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    }
    return found;
  }

  [[nodiscard]] Tensor run(std::span<const float> inputs, std::array<std::int64_t, 2> extents) const override {
    if (!half_input_) return run_on(inputs, extents);
    const std::vector<Ort::Float16_t> halves(inputs.begin(), inputs.end());
    return run_on(std::span(halves), extents);
  }

 private:
  template <class T>
  [[nodiscard]] Tensor run_on(std::span<const T> inputs, std::span<const std::int64_t> extents) const {
    // The tensor only borrows the values, and an input is never written.
    const Ort::Value tensor =
        Ort::Value::CreateTensor(memory_, const_cast<T*>(inputs.data()), inputs.size(), extents.data(), extents.size());
    const char* input_name = input_names_.front().c_str();
    const char* output_name = output_names_.front().c_str();
    try {
      return floats_of(session_.Run(Ort::RunOptions{nullptr}, &input_name, &tensor, 1, &output_name, 1).front());
    } catch (const Ort::Exception& error) {
      throw InputError(error.what());
    }
  }

  mutable Ort::Session session_;  ///< Run is not const, but may be called from many threads.
  std::vector<std::string> input_names_;
  std::vector<std::string> output_names_;
  bool half_input_;
  bool is_on_gpu_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
};

}  // namespace

OpenOnnxSession linked_onnx_runtime() {
  return [](const OnnxSource& source) -> std::unique_ptr<const OnnxSession> {
    try {
      return std::make_unique<const LinkedSession>(source);
    } catch (const Ort::Exception& error) {
      throw InputError(std::format("ONNX Runtime cannot run it: {}", error.what()));
    }
  };
}

}  // namespace driftline::io
