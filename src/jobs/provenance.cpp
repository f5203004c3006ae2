#include "driftline/jobs/provenance.hpp"

#include <algorithm>
#include <format>

#include "jobs/digest.hpp"

namespace driftline::jobs {
namespace {

std::string note_on_pad_values(std::string_view name, const std::vector<tpc::PadValue>& values, bool for_every_sector) {
  // A sum does not depend on the order.
  std::uint64_t sum = 0;
  for (const auto& [pad, value] : values) sum += Digest().add(value, pad.sector, pad.row, pad.pad).value();
  return note(name, values.empty() ? "" : Digest().add(sum + (for_every_sector ? 1 : 0)).text());
}

}  // namespace

std::string note(std::string_view name, std::string_view value) {
  std::string line(value);
  std::ranges::replace_if(line, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return value.empty() ? "" : std::format("# {}: {}\n", name, line);
}

std::string notes_on(const tpc::Geometry& geometry) {
  Digest digest;
  for (int index = 0; index < geometry.rows(); ++index) {
    const tpc::PadRow& row = geometry.row(index);
    digest.add(row.pads, row.region, row.x, row.pad_width, row.pad_height, row.chamber);
  }
  return note("geometry", digest.text());
}

std::string notes_on(const tpc::Calibration& calibration) {
  return note_on_pad_values("gains", calibration.gains, calibration.gains_for_every_sector) +
         note_on_pad_values("pedestals", calibration.pedestals, calibration.pedestals_for_every_sector);
}

std::string notes_on(const tpc::raw::ChannelMap& map) {
  return note("channel map", Digest().add(map.rows(), map.pads()).text());
}

std::string notes_on(const lst::Geometry& geometry) {
  Digest digest;
  for (const lst::Module& module : geometry.modules()) {
    digest.add(module.id, module.layer, module.width, module.length, module.gap);
    for (const auto& vector : {module.centre, module.across, module.along}) digest.add(vector.x, vector.y, vector.z);
    for (const lst::Sensor& sensor : module.sensors) digest.add(sensor.id, sensor.pitch, sensor.cell_length);
  }
  return note("geometry", digest.text());
}

std::string notes_on(const lst::FieldMap& map) {
  Digest digest;
  for (const lst::FieldPoint& point : map.points()) digest.add(point.r, point.z, point.br, point.bz);
  return note("field map", digest.text());
}

std::string notes_on(const lst::Conditions& conditions) {
  const lst::Material material = conditions.material.value_or(lst::shipped_material());
  Digest digest;
  for (const lst::MaterialRegion& region : material.regions())
    digest.add(region.layer, region.abs_eta_low, region.abs_eta_high, region.module, region.gap);
  return (conditions.field_map ? notes_on(*conditions.field_map) : "") +
         note("material", (conditions.material ? "" : "shipped ") + digest.text());
}

std::string notes_on(const lst::Networks& networks) {
  std::string notes;
  for (const auto& [name, member] : lst::Networks::all_files) {
    const std::optional<nn::Network>& network = networks.*member;
    notes += note(name, network ? Digest().add(*network).text() : "none");
  }
  return notes;
}

std::string notes_on(const silicon::Geometry& geometry) {
  Digest digest;
  for (const silicon::Module& module : geometry.modules()) {
    digest.add(module.volume_id, module.layer_id, module.module_id, module.min_half_u, module.max_half_u, module.half_v,
               module.thickness, module.pitch_u, module.pitch_v, module.material);
    for (const auto& vector : {module.centre, module.u, module.v}) digest.add(vector.x, vector.y, vector.z);
  }
  return note("geometry", digest.text());
}

std::string notes_on(const silicon::Networks& networks) {
  std::string notes;
  for (const auto& [name, member] : silicon::network_roles) notes += note(name, Digest().add(networks.*member).text());
  return notes;
}

}  // namespace driftline::jobs
