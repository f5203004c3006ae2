#include "driftline/error.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "io/onnx/model.hpp"

namespace driftline::jobs {

tpc::Networks load_networks(const TpcNetworkOptions& options, const Execution& execution) {
  const bool has_files = options.classifier || options.regressor || options.pair_regressor;
  const bool has_folder = options.folder != "none";
  if (has_folder && has_files) throw InputError("choose a set of networks or single files, not both");
  if (options.onnx_runtime && !has_folder && !has_files) throw InputError("ONNX Runtime is given no network to run");
  if (options.folder == "shipped") {
    return tpc::Networks::shipped([&](const std::string& name, std::span<const std::byte> bytes) {
      return io::load_model({name, bytes, {}, execution}, options.onnx_runtime);
    });
  }
  const auto load = [&](std::optional<std::filesystem::path> file, const char* name) {
    if (has_folder && exists(options.folder / name)) file = options.folder / name;
    return file ? std::optional(io::load_model(*file, options.onnx_runtime, execution)) : std::nullopt;
  };
  tpc::Networks networks{load(options.classifier, "classifier.onnx"), load(options.regressor, "regressor.onnx"),
                         load(options.pair_regressor, "pair_regressor.onnx")};
  if (has_folder && !networks.classifier && !networks.regressor)
    throw InputError(options.folder.string() + ": this is no folder with a classifier.onnx or a regressor.onnx");
  return networks;
}

}  // namespace driftline::jobs
