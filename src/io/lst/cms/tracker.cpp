#include "io/lst/cms/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::io::cms {
namespace {

namespace fs = std::filesystem;

constexpr double microns_per_cm = 1e4;
constexpr double max_sideways_offset = 1e-3;

constexpr std::string_view module_prefix = "module_info";
constexpr std::string_view sensor_prefix = "DetId_sensors_list";

/// The rest of the name is the layout's. A file that was unpacked beside its gzipped form counts once.
std::optional<fs::path> find_csv(const fs::path& folder, std::string_view prefix) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(prefix)) continue;
    if (name.ends_with(".csv") || (name.ends_with(".csv.gz") && !fs::exists(folder / entry.path().stem()))) {
      names.push_back(name);
    }
  }
  if (error) throw InputError("the folder cannot be read: " + error.message());
  if (names.empty()) return std::nullopt;
  std::ranges::sort(names);
  if (names.size() > 1) throw InputError("there is more than one layout: " + joined(names));
  return folder / names.front();
}

}  // namespace

bool is_tklayout_file(std::string_view name) {
  return (name.starts_with(module_prefix) || name.starts_with(sensor_prefix)) &&
         (name.ends_with(".csv") || name.ends_with(".csv.gz"));
}

void SensorCentres::add(std::uint32_t sensor, const lst::Vector3<double>& centre) {
  if (!centres_.emplace(sensor, centre).second) throw InputError(std::format("sensor {} is listed twice", sensor));
}

const lst::Vector3<double>& SensorCentres::centre_of(std::uint32_t sensor) const {
  const auto found = centres_.find(sensor);
  if (found != centres_.end()) return found->second;
  throw InputError(std::format("module {}: its sensor {} is missing", DetId{sensor}.module(), sensor));
}

lst::Module SensorCentres::module(DetId id, const lst::ModuleDesign& design, double tilt) const {
  const auto& first = centre_of(id.module() + 1);
  const auto& second = centre_of(id.module() + 2);
  const lst::Vector3<double> centre{(first.x + second.x) / 2, (first.y + second.y) / 2, (first.z + second.z) / 2};
  const lst::Mount mount{std::hypot(centre.x, centre.y), std::atan2(centre.y, centre.x), centre.z,
                         std::copysign(tilt, centre.z)};

  const lst::Vector3<double> step{second.x - first.x, second.y - first.y, second.z - first.z};
  const double radial = step.x * std::cos(mount.phi) + step.y * std::sin(mount.phi);
  const double normal = radial * std::cos(mount.tilt) + step.z * std::sin(mount.tilt);
  const double distance = std::hypot(step.x, step.y, step.z);
  if (!(distance * distance - normal * normal <= max_sideways_offset * max_sideways_offset)) {
    throw InputError(std::format("module {}: its sensors do not face each other at a tilt of {:.4g} degrees",
                                 id.module(), mount.tilt / lst::degree));
  }
  // Rounded, because the positions' rounding errors would give each module a gap of its own.
  const double gap = std::round(std::abs(normal) * microns_per_cm) / microns_per_cm;
  lst::Module module = lst::mounted_module(id.module(), id.layer(), design, gap, mount);
  if (normal < 0) std::swap(module.sensors[0], module.sensors[1]);
  return module;
}

lst::Geometry read_folder(const fs::path& folder) {
  const auto modules = find_csv(folder, module_prefix);
  const auto sensors = find_csv(folder, sensor_prefix);
  if (modules && sensors) return lst::Geometry(read_tklayout(*modules, *sensors));
  if (fs::exists(folder / centroid_file)) return lst::Geometry(read_binaries(folder));
  if (modules) throw InputError(std::format("there is no {}*.csv to go with the modules", sensor_prefix));
  if (sensors) throw InputError(std::format("there is no {}*.csv to go with the sensors", module_prefix));
  throw InputError(std::format("the folder holds neither tkLayout's {}*.csv and {}*.csv nor LST's {} and {}",
                               module_prefix, sensor_prefix, centroid_file, tilt_file));
}

}  // namespace driftline::io::cms
