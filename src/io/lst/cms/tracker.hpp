#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

#include "driftline/lst/geometry.hpp"
#include "lst/detector/module_design.hpp"

// CMS's Phase-2 outer tracker. Errors name a file without its folder, which the caller adds.

namespace driftline::io::cms {

/// The fields of a detector id that the geometry needs.
struct DetId {
  std::uint32_t bits;

  [[nodiscard]] bool in_barrel() const { return bits >> 25 == 0b0001'101; }
  [[nodiscard]] bool in_endcap() const { return bits >> 25 == 0b0001'100; }
  [[nodiscard]] bool in_outer_tracker() const { return in_barrel() || in_endcap(); }
  [[nodiscard]] bool tilted() const { return in_barrel() && (bits >> 18 & 3) != 3; }
  [[nodiscard]] int layer() const { return static_cast<int>(in_barrel() ? bits >> 20 & 7 : 6 + (bits >> 18 & 7)); }
  [[nodiscard]] std::uint32_t module() const { return bits & ~3U; }
};

/// Where the sensors are, from which follow a module's centre, its gap and the order of its sensors.
class SensorCentres {
 public:
  /// Throws InputError if the sensor is already there.
  void add(std::uint32_t sensor, const lst::Vector3<double>& centre);

  /// The sign of `tilt` is ignored. Throws InputError if a sensor is missing or the two do not face each other.
  [[nodiscard]] lst::Module module(DetId id, const lst::ModuleDesign& design, double tilt) const;

 private:
  [[nodiscard]] const lst::Vector3<double>& centre_of(std::uint32_t sensor) const;

  std::map<std::uint32_t, lst::Vector3<double>> centres_;
};

inline constexpr std::string_view centroid_file = "sensor_centroids.bin";
inline constexpr std::string_view tilt_file = "tilted_barrel_orientation.bin";

bool is_tklayout_file(std::string_view name);
std::vector<lst::Module> read_tklayout(const std::filesystem::path& module_file,
                                       const std::filesystem::path& sensor_file);
std::vector<lst::Module> read_binaries(const std::filesystem::path& folder);

/// From whichever set of files is complete; tkLayout's are more precise and come first.
lst::Geometry read_folder(const std::filesystem::path& folder);

}  // namespace driftline::io::cms
