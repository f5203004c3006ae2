#include "lst/models.hpp"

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

Classifier classifier_of(const std::optional<nn::Network>& network, std::string_view name, float margin) {
  if (!network) {
    WorkingPoints none{};
    none.values.fill(std::numeric_limits<float>::lowest());
    return {std::nullopt, none, none};
  }
  require_shape(network, name, classifier_inputs, 1);
  return {network, working_points(*network, name, "working_points", 1, -margin),
          working_points(*network, name, "tight_working_points", 1, -margin)};
}

}  // namespace

Networks Networks::shipped() {
  Networks networks;
  for (const File& file : files)
    networks.*file.network = nn::Network::from_onnx(std::as_bytes(embedded_model(file.name)));
  return networks;
}

Models::Models(const Networks& networks, const Settings& settings)
    : triplet(classifier_of(networks.triplet, "T3 classifier", settings.triplet_score_margin)),
      quintuplet(classifier_of(networks.quintuplet, "T5 classifier", settings.quintuplet_score_margin)),
      seeded(classifier_of(networks.seeded, "pT3 classifier", settings.seeded_score_margin)),
      track(classifier_of(networks.track, "track classifier", settings.track_score_margin)) {
  if (settings.cleaning != Cleaning::cms_2025) return;
  quintuplet_embedding = require_shape(networks.quintuplet_embedding, "T5 embedding", embedding_inputs, embedding_size);
  seed_embedding = require_shape(networks.seed_embedding, "pLS embedding", embedding_inputs, embedding_size);
  seed_distances =
      working_points(seed_embedding, "pLS embedding", "working_points", settings.cms_working_point_scale, 0);
}

}  // namespace driftline::lst
