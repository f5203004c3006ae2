#include "driftline/error.hpp"
#include "driftline/io/tpc_job.hpp"
#include "io/onnx_model.hpp"

namespace driftline::io {

tpc::Networks load_networks(const TpcNetworkOptions& options, const Execution& execution) {
  const bool has_files = options.classifier || options.regressor || options.pair_regressor;
  if (options.shipped && has_files) throw InputError("choose the shipped networks or your own, not both");
  if (options.onnx_runtime && !options.shipped && !has_files)
    throw InputError("ONNX Runtime is given no network to run");
  if (options.shipped) {
    return tpc::Networks::shipped([&](const std::string& name, std::span<const std::byte> bytes) {
      return load_model({name, bytes, {}, execution}, options.onnx_runtime);
    });
  }
  const auto load = [&](const std::optional<std::filesystem::path>& path) {
    return path ? std::optional(load_model(*path, options.onnx_runtime, execution)) : std::nullopt;
  };
  return {load(options.classifier), load(options.regressor), load(options.pair_regressor)};
}

}  // namespace driftline::io
