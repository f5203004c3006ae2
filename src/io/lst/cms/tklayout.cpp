#include <array>
#include <cmath>
#include <format>

#include "driftline/error.hpp"
#include "io/lst/cms/tracker.hpp"
#include "io/table/load.hpp"

// tkLayout writes mm and degrees, and ends a column's name with its type.

namespace driftline::io::cms {
namespace {

namespace fs = std::filesystem;

constexpr double mm = 0.1;

struct ModuleEntry {
  DetId id;
  lst::ModuleDesign design;
  double tilt;
};

/// The files do not name the design, and layouts differ a little in the sensors' active size.
lst::ModuleDesign design_of(double width, double length) {
  const bool is_short = length < (lst::pixel_strip.length + lst::two_strip.length) / 2;
  lst::ModuleDesign design = is_short ? lst::pixel_strip : lst::two_strip;
  design.width = width;
  design.length = length;
  return design;
}

std::vector<ModuleEntry> read_modules(const fs::path& path) {
  constexpr std::array<WantedColumn, 7> wanted{{{"detid/u", if_present},
                                                {"detid/i", if_present},
                                                {"tiltangle_deg/d"},
                                                {"skewangle_deg/d", if_present},
                                                {"yawangle_deg/d", if_present},
                                                {"meanwidth_mm/d"},
                                                {"length_mm/d"}}};
  Columns columns(read_csv(path, wanted), "entry");
  const auto id = columns.get<std::uint32_t>(columns.has("detid/i") ? "detid/i" : "detid/u");
  const auto tilt = columns.get<double>("tiltangle_deg/d");
  const auto skew = columns.get_or_zeros<double>("skewangle_deg/d");
  const auto yaw = columns.get_or_zeros<double>("yawangle_deg/d");
  const auto width = columns.get<double>("meanwidth_mm/d");
  const auto length = columns.get<double>("length_mm/d");
  std::vector<ModuleEntry> entries;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!DetId{id[i]}.in_outer_tracker()) continue;
    if (skew[i] != 0 || std::remainder(yaw[i], 180) != 0) {
      throw InputError(std::format("module {} has a skew or yaw angle, which only a module table can express", id[i]));
    }
    entries.push_back({{id[i]}, design_of(width[i] * mm, length[i] * mm), tilt[i] * lst::degree});
  }
  return entries;
}

SensorCentres read_sensors(const fs::path& path) {
  constexpr std::array<WantedColumn, 5> wanted{{{"detid/u", if_present},
                                                {"detid/i", if_present},
                                                {"sensorcenterrho_mm/d"},
                                                {"sensorcenterz_mm/d"},
                                                {"phi_deg/d"}}};
  Columns columns(read_csv(path, wanted), "entry");
  const auto id = columns.get<std::uint32_t>(columns.has("detid/u") ? "detid/u" : "detid/i");
  const auto radius = columns.get<double>("sensorcenterrho_mm/d");
  const auto z = columns.get<double>("sensorcenterz_mm/d");
  const auto phi = columns.get<double>("phi_deg/d");
  SensorCentres centres;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const double angle = phi[i] * lst::degree;
    centres.add(id[i], {radius[i] * mm * std::cos(angle), radius[i] * mm * std::sin(angle), z[i] * mm});
  }
  return centres;
}

}  // namespace

std::vector<lst::Module> read_tklayout(const fs::path& module_file, const fs::path& sensor_file) {
  const auto entries = naming(module_file.filename().string(), [&] { return read_modules(module_file); });
  return naming(sensor_file.filename().string(), [&] {
    const SensorCentres centres = read_sensors(sensor_file);
    std::vector<lst::Module> modules;
    modules.reserve(entries.size());
    for (const ModuleEntry& entry : entries) modules.push_back(centres.module(entry.id, entry.design, entry.tilt));
    return modules;
  });
}

}  // namespace driftline::io::cms
