#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "driftline/execution.hpp"
#include "driftline/nn/model.hpp"
#include "driftline/nn/network.hpp"
#include "nn/onnx_export.hpp"

namespace driftline::io {

/// An ONNX file in memory.
struct OnnxSource {
  std::string name;
  std::span<const std::byte> bytes;
  std::filesystem::path folder;  ///< Where its external data lies.
  Execution execution;           ///< With the back end cuda, ONNX Runtime takes the GPU too if it can.
};

/// A dense network that integers can run is read here, unless `onnx_runtime` is set. ONNX Runtime takes any other.
nn::Model load_model(const OnnxSource& source, bool onnx_runtime);
nn::Model load_model(const std::filesystem::path& path, bool onnx_runtime, const Execution& execution);

/// Throws InputError in a build without it.
nn::Model open_in_onnx_runtime(const OnnxSource& source);

/// Throws InputError, naming the file, if it cannot be read or is too large for a network.
std::string read_model_file(const std::filesystem::path& path);
/// A dense network, as the trackers take them. Errors name the file.
nn::ExportedNetwork read_exported_network(const std::filesystem::path& path);
/// The same for one that must not end in a sigmoid.
nn::Network read_network(const std::filesystem::path& path);

}  // namespace driftline::io
