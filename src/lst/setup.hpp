#pragma once

#include <cstdint>
#include <vector>

#include "core/executor.hpp"
#include "core/index_map.hpp"
#include "driftline/nn/evaluator.hpp"
#include "lst/models.hpp"
#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

/// All that is fixed when a finder is made.
struct Setup {
  Setup(Geometry tracker, const Settings& chosen, const Networks& networks, const Execution& execution,
        const Executor& executor);
  Setup(const Setup&) = delete;

  /// For the mini-doublets in a module, and the segments that start there.
  [[nodiscard]] const Cuts& windows_from(std::size_t module) const {
    return sees_displaced(frames[module], settings) ? displaced_cuts : cuts;
  }

  Geometry geometry;
  Settings settings;
  Cuts cuts;
  Cuts displaced_cuts;
  Models models;
  const KernelTable& form;
  nn::Evaluator evaluate;
  std::vector<ModuleFrame> frames;
  /// From a sensor's id to its slot: twice its module's index, plus one if it holds partners rather than anchors.
  IndexMap slots;
  std::vector<DirectionIndex> layer_indices;
  std::vector<Layer> layers;
  std::vector<std::uint8_t> module_layers;     ///< In `layers`.
  std::vector<std::vector<Range>> successors;  ///< For each module, stretches of modules.
};

}  // namespace driftline::lst
