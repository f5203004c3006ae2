#include "tpc/neural/setup.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "tpc/neural/learned.hpp"

namespace driftline::tpc {
namespace {

constexpr Role classifier_role{"classifier", [](std::size_t n) { return n >= 1 && n <= 256; }, "1 to 256"};
// Some add two direction components, for which a cluster has no room.
constexpr Role regressor_role{"regressor", [](std::size_t n) { return n == 5 || n == 7; }, "5 or 7"};
constexpr Role pair_role{"pair regressor", [](std::size_t n) { return n == 10; }, "10"};

ClassCut cut_of(const NeuralSettings& settings, int outputs) {
  const double threshold = settings.class_threshold;
  if (settings.logits) return {true, static_cast<float>(std::log(threshold) - std::log1p(-threshold))};
  if (outputs == 1) return {false, settings.class_threshold};
  if (threshold < 0 || threshold > 1) {
    throw InputError(std::format(
        "setting class_threshold (nnClassThreshold) must be from 0 to 1 for a classifier with several outputs, not {}",
        settings.class_threshold));
  }
  return {false, static_cast<float>(threshold / (1 - threshold))};
}

}  // namespace

NeuralSetup::NeuralSetup(const Geometry& geometry, const Settings& settings, const Networks& networks)
    : has_networks(networks.classifier || networks.regressor || networks.pair_regressor), shape(settings.neural) {
  if (networks.pair_regressor && !networks.regressor) throw InputError("a pair regressor needs a regressor beside it");
  std::map<std::string, std::vector<std::string>> roles_by_path;
  const auto take = [&](const std::optional<nn::Model>& model, const Role& role,
                        std::string_view why_idle) -> std::optional<ReadyNetwork> {
    if (!model) return std::nullopt;
    const std::string title = std::format("the {} {}", role.name, model->name);
    if (!why_idle.empty()) {
      warnings.push_back(std::format("{} is idle: {}", title, why_idle));
      return std::nullopt;
    }
    ReadyNetwork ready = naming(title, [&] { return prepare(*model, role, geometry, settings); });
    if (learned.empty()) learned = naming(title, [&] { return learned_by(*model, settings.rebin_time); });
    if (!ready.warning.empty()) warnings.push_back(std::format("{}: {}", title, ready.warning));
    roles_by_path[std::string(ready.runner ? ready.runner->library() : "fused path")].emplace_back(role.name);
    return ready;
  };
  classifier = take(networks.classifier, classifier_role, settings.neural.classify ? "" : "classify is false");
  if (classifier) cut = cut_of(settings.neural, classifier->outputs);
  if (settings.neural.class_scores && !classifier) throw InputError("setting class_scores needs a classifier in use");
  const std::string_view unmeasured = settings.neural.centre_of_gravity ? "centre_of_gravity is true" : "";
  regressor = take(networks.regressor, regressor_role, unmeasured);
  const bool sees_pairs = classifier && classifier->outputs > 2;
  pair_regressor = take(networks.pair_regressor, pair_role,
                        sees_pairs ? unmeasured : "no classifier with three or more outputs is in use");
  // The largest of several outputs is the same whether they are logits or not.
  const bool needs_scale = classifier && (classifier->outputs == 1 || cut.level != 0 || settings.neural.class_scores);
  if (needs_scale && networks.classifier && networks.classifier->ends_in_sigmoid && settings.neural.logits) {
    warnings.push_back(
        std::format("the classifier {} ends in a sigmoid or softmax, but its probabilities are taken for logits and so "
                    "meet the wrong threshold; set logits (nnSigmoidTrafoClassThreshold) = false",
                    networks.classifier->name));
  }

  std::vector<std::string> parts;
  parts.reserve(roles_by_path.size());
  for (const auto& [path, roles] : roles_by_path) parts.push_back(path + ": " + joined(roles));
  description = joined(parts, "; ");
}

}  // namespace driftline::tpc
