#include "tpc/neural/ready_network.hpp"

#include <format>
#include <utility>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "tpc/neural/rounding.hpp"

namespace driftline::tpc {
namespace {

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

/// A stated frame is lengthened to one fragment, and peaks in the added part lie outside their own window.
bool centre_is_constant(const Settings& settings) {
  return settings.last_time_bin < 0 || settings.last_time_bin >= settings.fragment_length;
}

ReadyNetwork prepare_dense(const nn::Model& model, const Geometry& geometry, const Settings& settings) {
  const auto& dense = std::get<nn::Network>(model.network);
  const auto outputs = static_cast<int>(dense.outputs());
  const WindowShape shape(settings.neural);
  const bool log_odds = model.metadata.contains("driftline.log_odds");
  // Folding changes the rounding, so a network that needs none keeps its clusters bit for bit.
  FusedNetwork fused(dense, shape, settings.neural.boundary_value);
  if (model.suits_integers || follows(fused, dense, shape, geometry, log_odds))
    return {std::move(fused), nullptr, outputs};
  if (centre_is_constant(settings)) {
    fused = FusedNetwork(with_centre_folded(dense, shape), shape, settings.neural.boundary_value);
    if (follows(fused, dense, shape, geometry, log_odds)) return {std::move(fused), nullptr, outputs};
  }
  const std::string fault =
      "16-bit integers cannot follow its weights, as when it standardises an input that never varied in training";
  if (!model.open_in_floats)
    return {std::move(fused), nullptr, outputs, fault + ", so its clusters are inexact; give it as an nn::Runner"};
  const auto runner = naming(fault, model.open_in_floats);
  return {std::nullopt, runner, outputs,
          std::format("{}, so it takes the slower path of {}", fault, runner->library())};
}

}  // namespace

ReadyNetwork prepare(const nn::Model& model, const Role& role, const Geometry& geometry, const Settings& settings) {
  const WindowShape shape(settings.neural);
  if (const auto* dense = std::get_if<nn::Network>(&model.network)) {
    nn::require_quantisable(*dense);
    require_fit(dense->inputs(), dense->outputs(), role, shape);
    ReadyNetwork ready = prepare_dense(model, geometry, settings);
    if (ready.fused && model.adds_sigmoid) ready.fused->add_sigmoid();
    return ready;
  }
  const auto& runner = std::get<std::shared_ptr<const nn::Runner>>(model.network);
  if (!runner || runner->shape().batch == 0) throw InputError("it has no runner, or one with an empty batch");
  require_fit(runner->shape().inputs, runner->shape().outputs, role, shape);
  return {std::nullopt, runner, static_cast<int>(runner->shape().outputs)};
}

}  // namespace driftline::tpc
