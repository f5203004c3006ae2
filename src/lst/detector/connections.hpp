#pragma once

// Two modules are connected if a track above the threshold, from the luminous region, can pass both without surely
// crossing a layer between them. LST reads such a map from a file. docs/lst-derivations.md#connections

#include <array>
#include <span>
#include <vector>

#include "driftline/lst/geometry.hpp"
#include "lst/rules/cuts.hpp"

namespace driftline::lst {

/// Works out which modules a track within `cuts` can pass one after the other.
class Connector {
 public:
  Connector(const Geometry& geometry, std::span<const Layer> layers, const Cuts& cuts);

  /// In rising order, the modules that it can reach from this one without crossing another layer.
  [[nodiscard]] std::vector<ModuleId> successors_of(ModuleId module) const;
  /// The rule itself, which successors_of() asks of only the likely modules.
  [[nodiscard]] bool connects(ModuleId inner, ModuleId outer) const;

 private:
  /// The dips under which some modules are seen from either end of the luminous region, on straight and on bent tracks.
  struct Aim {
    std::array<Interval, 4> cot;

    void include(float radius, float z, const Cuts& cuts);
    [[nodiscard]] bool lines_up_with(const Aim& other) const;
  };

  /// Where a module is, as far as the layers between two go.
  struct Spot {
    int layer;
    float radius;
    float z;
  };

  struct Outline : Spot {
    float phi;
    float half_phi = 0;
    Interval lag;  ///< The azimuth that the most bent track has gained by here.
    Aim aim;
  };

  struct RingStep {
    std::size_t to;
    std::vector<Layer> perhaps_between;
  };

  /// Neighbours in radius and z, which one test can rule out together.
  struct Ring {
    int layer = 0;
    Interval radius;
    Interval z;
    float half_phi = 0;
    Interval lag;
    Aim aim;
    std::vector<std::pair<float, ModuleId>> modules;  ///< By phi.
    std::vector<RingStep> steps;                      ///< To those that some module of it may reach.
  };

  static Outline outline_of(const Module& module, const Cuts& cuts, Aim& ring);
  static bool lies_between(const Layer& layer, const Spot& from, const Spot& to);
  static bool connects(const Outline& from, const Outline& to, std::span<const Layer> layers);
  void add_step(Ring& from, std::size_t to) const;

  std::span<const Layer> layers_;
  std::vector<Outline> outlines_;
  std::vector<Ring> rings_;
  std::vector<std::size_t> ring_of_;
};

}  // namespace driftline::lst
