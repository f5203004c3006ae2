#pragma once

#include <cstdint>
#include <vector>

#include "core/executor.hpp"
#include "core/index_map.hpp"
#include "driftline/nn/evaluator.hpp"
#include "lst/form.hpp"
#include "lst/models.hpp"
#include "lst/rules/mini_doublet.hpp"

namespace driftline::lst {

/// All that is fixed when a finder is made.
struct Setup {
  Setup(Geometry tracker, const Settings& chosen, const Networks& networks, const Execution& execution, const Executor& executor);

  Geometry geometry;
  Settings settings;
  Windows windows;
  Models models;
  const Form& form;
  nn::Evaluator evaluate;
  std::vector<ModuleFrame> frames;
  /// From a sensor's id to its slot: twice its module's index, plus one if it holds partners rather than anchors.
  IndexMap slots;
  std::vector<std::vector<std::int32_t>> successors;
};

}  // namespace driftline::lst
