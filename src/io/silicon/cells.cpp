// Cluster sizes, from the cells that TrackML and ACTS list beside their hits.
#include <algorithm>
#include <array>
#include <format>

#include "driftline/error.hpp"
#include "io/silicon/parts.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

/// A cluster's first and last channel along one axis.
struct ChannelSpan {
  std::int64_t first = INT64_MAX;
  std::int64_t last = INT64_MIN;

  void add(std::int64_t channel) {
    first = std::min(first, channel);
    last = std::max(last, channel);
  }
  [[nodiscard]] bool empty() const { return last < first; }
  [[nodiscard]] std::uint16_t size() const {
    return empty() ? 0 : std::min<std::int64_t>(last - first + 1, UINT16_MAX);
  }
  /// `position` is in cells from the module's edge.
  [[nodiscard]] bool is_near(double position) const {
    constexpr double drift = 3;  // Margin, in cells.
    return position > static_cast<double>(first) - drift && position < static_cast<double>(last + 1) + drift;
  }
};

using ClusterSpans = std::vector<std::array<ChannelSpan, 2>>;

InputError foreign_cells(const std::string& sign) {
  return InputError{sign + "; are these cells of another event? --no-cells goes without them"};
}

/// TrackML counts channels from the module's corner. Returns whether any pitch was known, to check that by.
bool require_cells_at_hits(const ClusterSpans& clusters, const silicon::Event& hits,
                           const silicon::Geometry& geometry) {
  std::size_t compared = 0;
  std::size_t astray = 0;
  for (std::size_t hit = 0; hit < clusters.size(); ++hit) {
    const silicon::Module& module = geometry.modules()[hits.module[hit]];
    if (clusters[hit][0].empty() || module.pitch_u == 0 || module.pitch_v == 0) continue;
    const silicon::Vector3<float> local = local_position(hits, hit, module);
    ++compared;
    if (!clusters[hit][0].is_near((local.x + std::max(module.min_half_u, module.max_half_u)) / module.pitch_u) ||
        !clusters[hit][1].is_near((local.y + module.half_v) / module.pitch_v))
      ++astray;
  }
  if (astray > compared / 10)
    throw foreign_cells(std::format("the cells of {} of {} hits are not where those hits are", astray, compared));
  return compared > 0;
}

}  // namespace

std::vector<WantedColumn> cell_columns(const TableSource& source) {
  const bool is_acts = is_text_with_column(source, "channel0");
  return {{"ch0", !is_acts},
          {"ch1", !is_acts},
          {"channel0", is_acts},
          {"channel1", is_acts},
          {"hit_id", if_present},
          {"measurement_id", if_present},
          {"geometry_id", if_present, WantedColumn::Type::text}};
}

std::size_t take_cells(Columns& columns, const HitIndex& index, const silicon::Geometry& geometry,
                       silicon::Event& hits) {
  const std::vector<std::int64_t> ids = columns.get_ids(column_among(columns, {"hit_id", "measurement_id"}));
  const auto channel_u = columns.get<std::int32_t>(column_among(columns, {"ch0", "channel0"}));
  const auto channel_v = columns.get<std::int32_t>(column_among(columns, {"ch1", "channel1"}));
  const bool names_modules = columns.has("geometry_id");
  const auto modules = names_modules ? modules_named_in(columns, geometry) : std::vector<std::uint32_t>();
  ClusterSpans clusters(hits.x.size());
  std::optional<std::size_t> orphan;
  std::optional<std::uint32_t> hit;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (row == 0 || ids[row] != ids[row - 1]) hit = index.find(ids[row]);
    if (!hit) {
      orphan = orphan.value_or(row);
      continue;
    }
    if (names_modules && modules[row] != hits.module[*hit])
      throw foreign_cells(std::format("row {}: the cell is not on the module of its hit, {}", row, ids[row]));
    clusters[*hit][0].add(channel_u[row]);
    clusters[*hit][1].add(channel_v[row]);
  }
  // Users thin out their hits and keep all cells, which is sound if the rest have been seen to agree.
  const bool is_checked = names_modules || require_cells_at_hits(clusters, hits, geometry);
  if (orphan && !is_checked && !clusters.empty())
    throw foreign_cells(std::format("row {}: there is no hit {}", *orphan, ids[*orphan]));

  hits.size_u.clear();
  hits.size_v.clear();
  for (const auto& [along_u, along_v] : clusters) {
    hits.size_u.push_back(along_u.size());
    hits.size_v.push_back(along_v.size());
  }
  return std::ranges::count(hits.size_u, 0);
}

}  // namespace driftline::io
