// O2's INI files and --configKeyValues, turned into our own options.
#include <algorithm>
#include <format>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "jobs/tpc/o2_keys.hpp"

namespace driftline::jobs {
namespace {

/// O2 falls back on two fixed names, which count here only if their network is put to use.
void take_networks(const O2Keys& keys, TpcNetworkOptions& networks) {
  if (keys.loads_from_ccdb)
    throw InputError(
        "nnLoadFromCCDB: there is no CCDB here; give the files as nnClassificationPath and nnRegressionPath");
  TpcJobSettings settings;
  io::configure(describe(settings), std::nullopt, keys.assignments);
  const tpc::NeuralSettings& neural = settings.finder.neural;
  if (keys.classification_path || neural.classify)
    networks.classifier = keys.classification_path.value_or("network_class.onnx");
  const std::string paths = keys.regression_path.value_or("network_reg.onnx");
  const std::size_t colon = paths.find(':');
  // O2 does not open them for its own centre of gravity, so they need not exist.
  if (neural.centre_of_gravity && !std::filesystem::exists(paths.substr(0, colon))) return;
  networks.regressor = paths.substr(0, colon);
  if (colon != std::string::npos) networks.pair_regressor = paths.substr(colon + 1);
}

std::string note_on_keys(std::vector<std::string> keys) {
  constexpr std::size_t shown = 8;
  const std::size_t count = keys.size();
  keys.resize(std::min(count, shown));
  return std::format("passed over {} that the cluster finder does not use: {}{}", counted(count, "key"), joined(keys),
                     count > shown ? ", ..." : "");
}

}  // namespace

TranslatedTpcOptions translate_o2_keys(TpcOptions options) {
  std::vector<io::KeyValue> pairs;
  if (options.config && lower_case(options.config->extension().string()) == ".ini") {
    pairs = io::read_ini(*options.config);
    options.config.reset();
  }
  std::ranges::move(io::parse_key_values(std::exchange(options.key_values, {}), "--configKeyValues"),
                    std::back_inserter(pairs));
  O2Keys keys;
  for (const io::KeyValue& pair : pairs) naming(pair.place, [&] { keys.add(pair); });

  std::vector<std::string> notes;
  if (!keys.passed_over.empty()) notes.push_back(note_on_keys(keys.passed_over));
  TpcNetworkOptions& networks = options.networks;
  if (networks.folder != "none" || networks.classifier || networks.regressor || networks.pair_regressor) {
    if (keys.applies_networks) notes.emplace_back("O2's network paths are idle: the options name other networks");
  } else if (keys.applies_networks) {
    take_networks(keys, networks);
  } else if (keys.classification_path.value_or("network_class.onnx") != "network_class.onnx" ||
             keys.regression_path.value_or("network_reg.onnx") != "network_reg.onnx") {
    notes.emplace_back("O2's network paths are idle: applyNNclusterizer is 0");
  }
  if (!keys.gain_file.empty() && (options.gains || options.gain_map)) {
    notes.emplace_back("gainCalibFile is idle: the options name other gains");
  } else if (!keys.gain_file.empty()) {
    options.gain_map = std::filesystem::path(keys.gain_file);
  }
  options.assignments.insert(options.assignments.begin(), keys.assignments.begin(), keys.assignments.end());
  return {std::move(options), std::move(notes)};
}

}  // namespace driftline::jobs
