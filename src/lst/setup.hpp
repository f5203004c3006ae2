#pragma once

#include <string>
#include <vector>

#include "core/executor.hpp"
#include "lst/detector/layers.hpp"
#include "lst/models.hpp"
#include "lst/rules/detector_view.hpp"

namespace driftline::lst {

/// All that is fixed when a finder is made.
class Setup {
 public:
  Setup(Geometry tracker, const Settings& settings, const Networks& networks, const Executor& executor);
  Setup(const Setup&) = delete;

  Geometry geometry;
  DetectorView detector;  ///< Of the members below.
  Models models;
  std::vector<std::string> warnings;

 private:
  void connect_modules(const Executor& executor);

  IndexMap sensors_;
  std::vector<ModuleFrame> frames_;
  std::vector<LayerId> layer_of_;
  std::vector<DirectionIndex<ModuleId>> layer_indices_;
  std::vector<Layer> layers_;
  std::vector<Range<ModuleId>> successors_;
  std::vector<std::uint32_t> successor_starts_{0};
};

}  // namespace driftline::lst
