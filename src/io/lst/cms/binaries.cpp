#include <arrow/buffer.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <format>

#include "driftline/error.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/lst/cms/tracker.hpp"
#include "io/table/limits.hpp"

// LST's files are records of four-byte fields without a header. Its endcap_orientation.bin is not read: it follows from
// the sensors' centres.

namespace driftline::io {
namespace cms {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

class FieldReader {
 public:
  explicit FieldReader(const fs::path& path) {
    if (fs::is_directory(path)) throw InputError("this is a folder");
    const auto file = open_file(path);
    const std::int64_t size = checked<InputError>(file->GetSize());
    constexpr std::int64_t bytes_per_module = 40;  // Five fields for each of two sensors.
    RowLimit{bytes_per_module * lst::max_modules, "bytes"}.require(size);
    bytes_ = checked<InputError>(file->Read(size));
  }

  [[nodiscard]] bool at_end() const { return position_ == bytes_->size(); }

  template <class T>
  T next() {
    if (bytes_->size() - position_ < std::int64_t{sizeof(T)}) {
      throw InputError(std::format("the file is truncated: it ends inside a record, after {} bytes", bytes_->size()));
    }
    T value;
    std::memcpy(&value, bytes_->data() + position_, sizeof(T));
    position_ += sizeof(T);
    return value;
  }

  DetId next_id() {
    const DetId id{next<std::uint32_t>()};
    if (id.in_outer_tracker()) return id;
    throw InputError(std::format("byte {}: {} is not a detId of the outer tracker", position_ - 4, id.bits));
  }

 private:
  std::shared_ptr<arrow::Buffer> bytes_;
  std::int64_t position_ = 0;
};

template <class ReadRecord>
void for_each_record(const fs::path& folder, std::string_view name, ReadRecord read_record) {
  naming(std::string(name), [&] {
    for (FieldReader fields(folder / name); !fields.at_end();) read_record(fields);
  });
}

lst::ModuleDesign design_of(DetId sensor, std::uint32_t type) {
  constexpr std::uint32_t macro_pixels = 23;
  constexpr std::uint32_t short_strips = 24;
  constexpr std::uint32_t long_strips = 25;
  const std::uint32_t number = sensor.bits - sensor.module();
  if ((number == 1 && type == macro_pixels) || (number == 2 && type == short_strips)) return lst::pixel_strip;
  if ((number == 1 || number == 2) && type == long_strips) return lst::two_strip;
  throw InputError(std::format("sensor {}: no module has the type {} as its sensor {}", sensor.bits, type, number));
}

double tilt_of(DetId module, const std::map<std::uint32_t, double>& tilts) {
  if (!module.tilted()) return module.in_barrel() ? 0 : 90 * lst::degree;
  const auto found = tilts.find(module.bits);
  if (found != tilts.end()) return found->second;
  throw InputError(std::format("{}: the tilted module {} is missing", tilt_file, module.bits));
}

}  // namespace

std::vector<lst::Module> read_binaries(const fs::path& folder) {
  SensorCentres centres;
  std::map<std::uint32_t, lst::ModuleDesign> designs;
  for_each_record(folder, centroid_file, [&](FieldReader& fields) {
    const DetId sensor = fields.next_id();
    centres.add(sensor.bits, {fields.next<float>(), fields.next<float>(), fields.next<float>()});
    designs.emplace(sensor.module(), design_of(sensor, fields.next<std::uint32_t>()));
  });
  // Two centres a few mm apart, in single precision, would give the tilt only to 1e-4.
  std::map<std::uint32_t, double> tilts;
  for_each_record(folder, tilt_file, [&](FieldReader& fields) {
    const DetId sensor = fields.next_id();
    const auto [dr_dz, strip_slope] = fields.next<std::array<float, 2>>();
    tilts.emplace(sensor.module(), std::atan(double{dr_dz}));
  });

  std::vector<lst::Module> modules;
  for (const auto& entry : designs) {
    const DetId id{entry.first};
    const double tilt = tilt_of(id, tilts);
    modules.push_back(naming(std::string(centroid_file), [&] { return centres.module(id, entry.second, tilt); }));
  }
  return modules;
}

}  // namespace cms

std::vector<std::array<std::uint32_t, 2>> load_cms_connections(const std::filesystem::path& folder) {
  std::vector<std::array<std::uint32_t, 2>> pairs;
  naming(folder.string(), [&] {
    cms::for_each_record(folder, "module_connection_tracing_merged.bin", [&](cms::FieldReader& fields) {
      const std::uint32_t inner = fields.next_id().module();
      for (auto left = fields.next<std::uint32_t>(); left > 0; --left) {
        pairs.push_back({inner, fields.next_id().module()});
      }
    });
  });
  return pairs;
}

}  // namespace driftline::io
