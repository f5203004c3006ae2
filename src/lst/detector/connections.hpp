#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lst/detector/layers.hpp"
#include "lst/rules/measurement.hpp"

namespace driftline::lst {

/// Works out which modules a track within `cuts` can pass one after the other.
class Connector {
 public:
  Connector(const Geometry& geometry, std::span<const Layer> layers, const Cuts& cuts);

  /// In rising order, the modules that it can reach from this one without crossing another layer.
  [[nodiscard]] std::vector<std::int32_t> successors_of(std::size_t module) const;

 private:
  /// The dips under which some modules are seen from either end of the luminous region, on straight and on bent tracks.
  struct Aim {
    std::array<Interval, 4> cot;

    void include(float radius, float z, const Cuts& cuts);
    [[nodiscard]] bool lines_up_with(const Aim& other) const;
  };

  struct Outline {
    int layer;
    float radius;
    float depth;  ///< |z|
    float phi;
    float half_phi = 0;
    Interval lag;  ///< The azimuth that the most bent track has gained by here.
    Aim aim;
  };

  /// Neighbours in radius and z, which one test can rule out together.
  struct Ring {
    Aim aim;
    std::vector<std::int32_t> modules;
  };

  static Outline outline_of(const Module& module, const Cuts& cuts, Aim& ring);
  static bool lies_between(const Layer& layer, const Outline& from, const Outline& to);
  [[nodiscard]] bool connects(const Outline& from, const Outline& to) const;

  std::span<const Layer> layers_;
  std::vector<Outline> outlines_;
  std::vector<Ring> rings_;
};

}  // namespace driftline::lst
