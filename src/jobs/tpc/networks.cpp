#include "jobs/tpc/networks.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>

#include "driftline/error.hpp"
#include "driftline/jobs/provenance.hpp"
#include "io/onnx/model.hpp"
#include "jobs/digest.hpp"

namespace driftline::jobs {
namespace {

/// Of an ONNX file, and of the files of weights that it names.
std::string digest_of_files(const std::filesystem::path& path) {
  // In protobuf, the key "location" and the tag of its value, whose length follows.
  constexpr std::string_view key = "\n\x08location\x12";
  const std::string model = io::read_model_file(path);
  std::set<std::string> names;
  for (std::size_t at = model.find(key); at != std::string::npos; at = model.find(key, at + 1)) {
    const std::size_t length_at = at + key.size();
    if (length_at < model.size())
      names.insert(model.substr(length_at + 1, static_cast<std::uint8_t>(model[length_at])));
  }
  Digest digest;
  digest.add(model);
  for (const std::string& name : names) {
    std::error_code absent;
    if (!is_regular_file(path.parent_path() / name, absent)) continue;
    std::ifstream weights(path.parent_path() / name, std::ios::binary);
    std::for_each(std::istreambuf_iterator<char>(weights), {}, [&](char byte) { digest.add(byte); });
  }
  return digest.text();
}

std::string note_on_network(std::string_view name, const std::optional<nn::Model>& model) {
  if (!model) return {};
  const auto* dense = std::get_if<nn::Network>(&model->network);
  return note(name, dense != nullptr ? Digest().add(*dense, model->metadata).text() : digest_of_files(model->name));
}

}  // namespace

std::string notes_on(const tpc::Networks& networks, const TpcNetworkOptions& options) {
  // In ONNX Runtime the shipped ones have neither files nor weights to show.
  const tpc::Networks& shown =
      options.folder == "shipped" && options.onnx_runtime ? tpc::Networks::shipped() : networks;
  return note_on_network("classifier.onnx", shown.classifier) + note_on_network("regressor.onnx", shown.regressor) +
         note_on_network("pair_regressor.onnx", shown.pair_regressor);
}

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
