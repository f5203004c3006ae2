#include "lst/models.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <sstream>

#include "driftline/error.hpp"
#include "lst/embedded_models.hpp"

namespace driftline::lst {
namespace {

const nn::Network& require_shape(const std::optional<nn::Network>& network, std::string_view name, std::size_t inputs,
                                 std::size_t outputs) {
  if (!network || network->layers.empty()) throw InputError(std::format("the {} is missing", name));
  if (network->inputs() == inputs && network->outputs() == outputs) return *network;
  throw InputError(std::format("the {} has {} inputs and {} outputs, and must have {} and {}", name, network->inputs(),
                               network->outputs(), inputs, outputs));
}

int input_version_of(const nn::Network& network, std::string_view name, int latest) {
  const auto entry = network.metadata.find("input_version");
  if (entry == network.metadata.end()) return 1;
  for (int version = 1; version <= latest; ++version) {
    if (entry->second == std::to_string(version)) return version;
  }
  throw InputError(std::format("the {} has the input_version '{}', and this release knows none after {}", name,
                               entry->second, latest));
}

/// Gives them weights of 0, which changes no sum.
void ignore_more_inputs(nn::DenseLayer& layer, std::size_t count) {
  for (std::size_t output = layer.outputs; output > 0; --output)
    layer.weights.insert(layer.weights.begin() + static_cast<std::ptrdiff_t>(output * layer.inputs), count, 0);
  layer.inputs += count;
}

WorkingPoints working_points(const nn::Network& network, std::string_view name, const std::string& key, float scale,
                             float shift) {
  const auto entry = network.metadata.find(key);
  std::istringstream text(entry == network.metadata.end() ? "" : entry->second);
  text.imbue(std::locale::classic());
  WorkingPoints points{};
  for (float& value : points.values) {
    if (!(text >> value))
      throw InputError(std::format("the metadata of the {} needs {} numbers under {}", name, eta_bins, key));
    value = value * scale + shift;
  }
  return points;
}

}  // namespace

Networks Networks::shipped() {
  Networks networks;
  for (const File& file : all_files)
    networks.*file.network = nn::Network::from_onnx(std::as_bytes(embedded_model(file.name)));
  return networks;
}

Models::Models(const Networks& given, const Settings& settings) {
  const auto add_classifier = [&](NetworkRole role, std::string_view name, float margin) {
    const auto place = static_cast<std::size_t>(role);
    const std::optional<nn::Network>& network = given.*Networks::all_files[place].network;
    if (!network) {
      thresholds[place].loose.values.fill(std::numeric_limits<float>::lowest());
      thresholds[place].tight = thresholds[place].loose;
      thresholds[place].loosest = std::numeric_limits<float>::lowest();
      return;
    }
    const bool is_first_version = input_version_of(*network, name, role == NetworkRole::track ? 2 : 1) == 1;
    networks[place] = require_shape(network, name, classifier_inputs + (is_first_version ? 0 : added_track_inputs), 1);
    if (role == NetworkRole::track && is_first_version)
      ignore_more_inputs(networks[place].layers.front(), added_track_inputs);
    thresholds[place] = {working_points(*network, name, "working_points", 1, -margin),
                         working_points(*network, name, "tight_working_points", 1, -margin)};
    thresholds[place].loosest = std::ranges::min(thresholds[place].loose.values);
  };
  add_classifier(NetworkRole::triplet, "T3 classifier", settings.triplet_score_margin);
  add_classifier(NetworkRole::quintuplet, "T5 classifier", settings.quintuplet_score_margin);
  add_classifier(NetworkRole::seeded, "pT3 classifier", settings.seeded_score_margin);
  add_classifier(NetworkRole::track, "track classifier", settings.track_score_margin);
  add_classifier(NetworkRole::bare_seed, "pLS classifier", settings.seed_score_margin);
  add_classifier(NetworkRole::kink, "kink classifier", settings.kink_score_margin);
  if (settings.cleaning != Cleaning::cms_2025) return;
  constexpr auto quintuplets = static_cast<std::size_t>(NetworkRole::quintuplet_embedding);
  constexpr auto seeds = static_cast<std::size_t>(NetworkRole::seed_embedding);
  networks[quintuplets] = require_shape(given.quintuplet_embedding, "T5 embedding", embedding_inputs, embedding_size);
  networks[seeds] = require_shape(given.seed_embedding, "pLS embedding", embedding_inputs, embedding_size);
  thresholds[seeds].loose =
      working_points(networks[seeds], "pLS embedding", "working_points", settings.cms_working_point_scale, 0);
}

}  // namespace driftline::lst
