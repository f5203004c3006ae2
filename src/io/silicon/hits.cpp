#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "driftline/error.hpp"
#include "io/silicon/parts.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

std::vector<std::int64_t> hit_ids_in(Columns& columns) {
  if (const std::string_view name = column_among(columns, {"hit_id", "measurement_id"}); columns.has(name))
    return columns.get_ids(name);
  std::vector<std::int64_t> rows(columns.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<float> errors_in(Columns& columns, std::string_view name) {
  std::vector<float> errors = finite_floats(columns, name);
  if (const auto bad = std::ranges::find_if(errors, [](float error) { return error <= 0; }); bad != errors.end())
    throw InputError(std::format("row {}: the {} must be above 0, not {}", bad - errors.begin(), name, *bad));
  return errors;
}

std::vector<std::uint16_t> sizes_in(Columns& columns, std::string_view name) {
  const auto sizes = columns.get<std::uint16_t>(name);
  return {sizes.begin(), sizes.end()};
}

}  // namespace

HitIndex::HitIndex(std::span<const std::int64_t> ids) {
  by_id_.reserve(ids.size());
  for (const std::int64_t id : ids) by_id_.emplace_back(id, by_id_.size());
  if (!std::ranges::is_sorted(by_id_)) std::ranges::sort(by_id_);
  const auto twin = std::ranges::adjacent_find(by_id_, {}, [](const auto& hit) { return hit.first; });
  if (twin == by_id_.end()) return;
  throw InputError(std::format("rows {} and {} have the same hit id, {}; several events need a column event_id",
                               twin[0].second, twin[1].second, twin->first));
}

std::optional<std::uint32_t> HitIndex::find(std::int64_t id) const {
  const auto found = std::ranges::lower_bound(by_id_, std::pair(id, 0U));
  return found != by_id_.end() && found->first == id ? std::optional(found->second) : std::nullopt;
}

std::string_view column_among(const Columns& columns, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(names, [&](std::string_view name) { return columns.has(name); });
  return found != names.end() ? *found : *names.begin();
}

std::vector<float> finite_floats(Columns& columns, std::string_view name) {
  const auto values = columns.get<float>(name);
  if (const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
      bad != values.end())
    throw InputError(std::format("row {}: the {} is {}, which is not finite", bad - values.begin(), name, *bad));
  return {values.begin(), values.end()};
}

std::vector<WantedColumn> hit_columns(const TableSource& source, bool with_modules, bool with_truth) {
  using enum WantedColumn::Type;
  const bool is_acts = is_text_with_column(source, "var_local0");
  std::vector<WantedColumn> wanted{{"x", !is_acts, float32}, {"y", !is_acts, float32},
                                   {"z", !is_acts, float32}, {"var_local0", is_acts, float32},
                                   {"hit_id", if_present},   {"measurement_id", if_present}};
  for (const char* name : {"global_x", "global_y", "global_z"}) wanted.push_back({name, if_present, float32});
  if (with_truth) wanted.insert(wanted.end(), {{"particle_id", if_present, text}, {"weight", if_present}});
  if (!with_modules) return wanted;
  wanted.push_back({"geometry_id", if_present, text});
  for (const char* name : {"volume_id", "layer_id", "module_id", "surface_id", "size_u", "size_v"})
    wanted.push_back({name, if_present});
  for (const char* name : {"sigma_u", "sigma_v", "local0", "local1", "var_local1"})
    wanted.push_back({name, if_present, float32});
  return wanted;
}

void take_hits(Columns& columns, const std::optional<silicon::Geometry>& geometry, SiliconEvent& event) {
  silicon::Event& hits = event.hits;
  event.hit_id = hit_ids_in(columns);
  const bool is_acts = columns.has("var_local0");
  if (!is_acts || !geometry || columns.has("global_x")) {
    const std::string prefix = is_acts ? "global_" : "";
    hits.x = finite_floats(columns, prefix + "x");
    hits.y = finite_floats(columns, prefix + "y");
    hits.z = finite_floats(columns, prefix + "z");
  }
  if (!geometry) return;
  hits.module = modules_named_in(columns, *geometry);
  if (is_acts) {
    take_measurements(columns, *geometry, hits);
  } else if (columns.has("sigma_u") || columns.has("sigma_v")) {
    hits.sigma_u = errors_in(columns, "sigma_u");
    hits.sigma_v = errors_in(columns, "sigma_v");
  }
  if (columns.has("size_u") || columns.has("size_v")) {
    hits.size_u = sizes_in(columns, "size_u");
    hits.size_v = sizes_in(columns, "size_v");
  }
  require_hits_on_modules(hits, *geometry);
}

}  // namespace driftline::io
