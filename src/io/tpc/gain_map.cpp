// Gains in O2's convention: a table, or the o2::tpc::CalDet<float> that its calibration writes.
#include <array>
#include <format>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "io/file/root_object.hpp"

namespace driftline::io {
namespace {

using CalArrays = std::vector<std::vector<float>>;

std::vector<float> floats_in(RootFields& fields) {
  std::vector<float> values;
  for (auto left = fields.number<std::uint32_t>(); left > 0; --left) values.push_back(fields.number<float>());
  return values;
}

/// A class without a version of its own has a checksum instead.
void skip_class_version(RootFields& fields) {
  if (fields.number<std::uint16_t>() == 0) fields.bytes(4);
}

/// The second member of a CalArray, after its name. Streamed by member, that holds the values of all the arrays.
RootFields values_member(RootFields& array) {
  array.counted();
  RootFields values = array.counted();
  values.bytes(2);
  return values;
}

CalArrays arrays_in(RootFields file) {
  constexpr std::uint16_t streamed_by_member = 1U << 14;
  RootFields map = file.counted();
  skip_class_version(map);
  map.counted();  // Its name.
  RootFields list = map.counted();
  CalArrays arrays;
  if ((list.number<std::uint16_t>() & streamed_by_member) != 0) {
    skip_class_version(list);
    const auto count = list.number<std::uint32_t>();
    for (RootFields values = values_member(list); arrays.size() < count;) arrays.push_back(floats_in(values));
    return arrays;
  }
  for (const auto count = list.number<std::uint32_t>(); arrays.size() < count;) {
    RootFields array = list.counted();
    skip_class_version(array);
    RootFields values = values_member(array);
    arrays.push_back(floats_in(values));
  }
  return arrays;
}

/// There is an array for each chamber, the inner ones first, or else for each region of each sector.
std::vector<tpc::PadValue> pads_of(const CalArrays& arrays) {
  const tpc::Geometry alice = tpc::Geometry::alice();
  const int sectors = alice.sectors();
  const int regions = alice.row(alice.rows() - 1).region + 1;
  const bool by_region = std::ssize(arrays) == std::ptrdiff_t{sectors} * regions;
  if (!by_region && std::ssize(arrays) != std::ptrdiff_t{2} * sectors) {
    throw InputError(std::format("the map has {}, and O2 uses those of 72 chambers or 360 regions",
                                 counted(arrays.size(), "array")));
  }
  std::vector<std::vector<tpc::Pad>> pads(arrays.size());
  for (int sector = 0; sector < sectors; ++sector) {
    for (int row = 0; row < alice.rows(); ++row) {
      const tpc::PadRow& line = alice.row(row);
      auto& own = pads[by_region ? sector * regions + line.region : sector + (line.chamber == 0 ? 0 : sectors)];
      for (int pad = 0; pad < line.pads; ++pad)
        own.push_back(
            {static_cast<std::uint8_t>(sector), static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad)});
    }
  }
  std::vector<tpc::PadValue> values;
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    if (arrays[array].size() != pads[array].size()) {
      throw InputError(std::format("array {} of the map has {} values for {} pads", array, arrays[array].size(),
                                   pads[array].size()));
    }
    for (std::size_t i = 0; i < pads[array].size(); ++i) values.push_back({pads[array][i], arrays[array][i]});
  }
  return values;
}

}  // namespace

tpc::Calibration load_gain_map(const TableSource& source, const std::optional<TableSource>& pedestals) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  const bool is_root = path != nullptr && lower_case(path->extension().string()) == ".root";
  tpc::Calibration calibration = load_calibration(is_root ? std::nullopt : std::optional(source), pedestals);
  if (is_root) {
    constexpr std::array<std::string_view, 2> names{"GainMap", "ccdb_object"};
    calibration.gains = naming(path->string(), [&] {
      return pads_of(arrays_in(RootFields(read_root_object(*path, names, "o2::tpc::CalDet<float>"))));
    });
  }
  constexpr float least_measured_gain = 1e-5F;  // O2's.
  for (tpc::PadValue& gain : calibration.gains) gain.value = gain.value > least_measured_gain ? 1 / gain.value : 1;
  return calibration;
}

}  // namespace driftline::io
