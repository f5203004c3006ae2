#include "tpc/neural/setup.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::tpc {
namespace {

struct Role {
  std::string_view name;
  bool (*allows)(std::size_t outputs);
  std::string_view allowed;
};

constexpr Role classifier_role{"classifier", [](std::size_t n) { return n >= 1 && n <= 256; }, "1 to 256"};
// Some add two direction components, for which a cluster has no room.
constexpr Role regressor_role{"regressor", [](std::size_t n) { return n == 5 || n == 7; }, "5 or 7"};
constexpr Role pair_role{"pair regressor", [](std::size_t n) { return n == 10; }, "10"};

void require_fit(std::size_t inputs, std::size_t outputs, const Role& role, const WindowShape& shape) {
  if (std::cmp_not_equal(inputs, shape.inputs())) {
    throw InputError(std::format(
        "it takes {} inputs, but the settings give {}: {} rows x {} pads x {} time bins, {} index data", inputs,
        shape.inputs(), shape.rows, shape.pads, shape.times, shape.has_index_data ? "and 3 of" : "without"));
  }
  if (!role.allows(outputs)) {
    throw InputError(
        std::format("it has {}, but a {} must have {}", counted(outputs, "output"), role.name, role.allowed));
  }
}

ReadyNetwork prepare(const nn::Model& model, const Role& role, const NeuralSettings& settings) {
  const WindowShape shape(settings);
  if (const auto* dense = std::get_if<nn::Network>(&model.network)) {
    nn::require_quantisable(*dense);
    require_fit(dense->inputs(), dense->outputs(), role, shape);
    return {FusedNetwork(*dense, shape, settings.boundary_value), nullptr, static_cast<int>(dense->outputs())};
  }
  const auto& runner = std::get<std::shared_ptr<const nn::Runner>>(model.network);
  if (!runner || runner->shape().batch == 0) throw InputError("it has no runner, or one with an empty batch");
  require_fit(runner->shape().inputs, runner->shape().outputs, role, shape);
  return {std::nullopt, runner, static_cast<int>(runner->shape().outputs)};
}

float threshold_of(const NeuralSettings& settings) {
  const double threshold = settings.class_threshold;
  return static_cast<float>(settings.logits ? std::log(threshold) - std::log1p(-threshold) : threshold);
}

}  // namespace

NeuralSetup::NeuralSetup(const NeuralSettings& settings, const Networks& networks)
    : has_networks(networks.classifier || networks.regressor || networks.pair_regressor),
      shape(settings),
      threshold(threshold_of(settings)) {
  if (networks.pair_regressor && !networks.regressor) throw InputError("a pair regressor needs a regressor beside it");
  std::map<std::string, std::vector<std::string>> roles_by_path;
  const auto take = [&](const std::optional<nn::Model>& model, const Role& role,
                        bool is_used) -> std::optional<ReadyNetwork> {
    if (!model || !is_used) return std::nullopt;
    ReadyNetwork ready =
        naming(std::format("the {} {}", role.name, model->name), [&] { return prepare(*model, role, settings); });
    roles_by_path[std::string(ready.runner ? ready.runner->library() : "fused path")].emplace_back(role.name);
    return ready;
  };
  classifier = take(networks.classifier, classifier_role, settings.classify);
  regressor = take(networks.regressor, regressor_role, !settings.centre_of_gravity);
  pair_regressor = take(networks.pair_regressor, pair_role, regressor && classifier && classifier->outputs > 2);

  std::vector<std::string> parts;
  parts.reserve(roles_by_path.size());
  for (const auto& [path, roles] : roles_by_path) parts.push_back(path + ": " + joined(roles));
  description = joined(parts, "; ");
}

}  // namespace driftline::tpc
