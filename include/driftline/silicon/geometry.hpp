#pragma once

// As in TrackML's and ACTS's files, every length in this engine's interface is in mm.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driftline/tracking/helix.hpp"

namespace driftline::silicon {

using tracking::Vector3;

inline constexpr std::size_t max_modules = 2'000'000;
inline constexpr std::size_t max_layers = 1000;

/// A flat sensor: a rectangle, or a trapezoid whose parallel sides lie along u.
struct Module {
  std::uint32_t volume_id = 0;
  std::uint32_t layer_id = 0;  ///< Within its volume. A layer's modules lie about a cylinder or a plane around z.
  std::uint32_t module_id = 0;
  Vector3<float> centre{};
  Vector3<float> u{};  ///< Unit vectors at right angles, within the sensor.
  Vector3<float> v{};
  float min_half_u = 0;  ///< At -half_v,
  float max_half_u = 0;  ///< and at +half_v.
  float half_v = 0;
  float thickness = 0;  ///< 0 where these four are not known.
  float pitch_u = 0;
  float pitch_v = 0;
  float material = 0;  ///< Radiation lengths at normal incidence, with its share of supports and services.
};

/// A detector's modules. Immutable and cheap to copy.
class Geometry {
 public:
  /// Throws InputError, naming the module, for one that is repeated or unsound. Messages call the whole by its `name`.
  explicit Geometry(std::vector<Module> modules, std::string name = "the geometry");

  /// By volume, layer and module id.
  [[nodiscard]] std::span<const Module> modules() const;
  /// A module's place in modules().
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint32_t volume_id, std::uint32_t layer_id,
                                                  std::uint32_t module_id) const;
  [[nodiscard]] const std::string& name() const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace driftline::silicon
