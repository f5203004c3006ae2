#pragma once

#include <cstdint>
#include <vector>

#include "core/executor.hpp"
#include "core/index_map.hpp"
#include "driftline/nn/evaluator.hpp"
#include "lst/models.hpp"
#include "lst/scene.hpp"

namespace driftline::lst {

/// All that is fixed when a finder is made.
struct Setup {
  Setup(Geometry tracker, const Settings& chosen, const Networks& networks, const Execution& execution,
        const Executor& executor);
  Setup(const Setup&) = delete;

  /// For the mini-doublets in a module, and the segments that start there.
  [[nodiscard]] const Windows& windows_from(std::size_t module) const {
    return sees_displaced(frames[module], settings) ? displaced_windows : windows;
  }

  Geometry geometry;
  Settings settings;
  Windows windows;
  Windows displaced_windows;
  Models models;
  const Form& form;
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
