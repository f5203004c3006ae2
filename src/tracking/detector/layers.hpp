#pragma once

#include <span>
#include <vector>

#include "tracking/detector/layer.hpp"

namespace driftline::tracking {

struct NumberedSurface : Surface<float> {
  int layer;
};

/// What it covers, as seen from the origin.
Patch<float> patch_of(const Surface<float>& surface);

/// A tracker's layers, by number and then by side. Those of one number are a barrel, or a disk on either side of z = 0.
class Layers {
 public:
  /// A module's place among `modules` is its ModuleId.
  explicit Layers(std::span<const NumberedSurface> modules);
  Layers(const Layers&) = delete;

  [[nodiscard]] Column<LayerId, const Layer> all() const { return column_of<LayerId>(layers_); }
  [[nodiscard]] Column<ModuleId, const LayerId> by_module() const { return column_of<ModuleId>(layer_of_); }

 private:
  void add(std::span<const NumberedSurface> modules, std::span<const SeenModule> members, int side);

  std::vector<ModuleIndex> indices_;
  std::vector<Layer> layers_;
  std::vector<LayerId> layer_of_;
};

}  // namespace driftline::tracking
