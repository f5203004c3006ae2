#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <unordered_map>

#include "driftline/error.hpp"
#include "io/silicon/parts.hpp"
#include "io/table/load.hpp"

namespace driftline::io {

std::vector<WantedColumn> hit_truth_columns() {
  return {{"hit_id"}, {"particle_id", true, WantedColumn::Type::text}, {"weight", if_present}};
}

void take_hit_truth(Columns& columns, const HitIndex* index, SiliconEvent& event) {
  const std::size_t count = event.hit_id.size();
  if (columns.size() != count)
    throw InputError(std::format("it has {} rows for {} hits; is it of another event?", columns.size(), count));
  const std::vector<std::int64_t> ids = index != nullptr ? columns.get_ids("hit_id") : std::vector<std::int64_t>();
  const HitIndex distinct(ids);
  const std::vector<std::int64_t> particles = columns.get_ids("particle_id");
  const auto weights = columns.has("weight") ? columns.get<double>("weight") : std::span<const double>();
  event.truth.particle_id.resize(count);
  event.truth.weight.resize(weights.size());
  for (std::uint32_t row = 0; row < count; ++row) {
    const std::optional<std::uint32_t> hit = index != nullptr ? index->find(ids[row]) : row;
    if (!hit) throw InputError(std::format("row {}: there is no hit {}; is it of another event?", row, ids[row]));
    event.truth.particle_id[*hit] = particles[row] == -1 ? 0 : particles[row];
    if (weights.empty()) continue;
    if (!std::isfinite(weights[row]) || weights[row] < 0)
      throw InputError(std::format("row {}: the weight must be finite and 0 or more, not {}", row, weights[row]));
    event.truth.weight[*hit] = weights[row];
  }
}

std::vector<WantedColumn> particle_columns() {
  std::vector<WantedColumn> wanted{{"particle_id", true, WantedColumn::Type::text}};
  for (const char* name : {"vx", "vy", "vz", "px", "py", "pz"})
    wanted.push_back({name, true, WantedColumn::Type::float32});
  for (const char* name : {"q", "charge", "particle_type", "pdg_id"}) wanted.push_back({name, if_present});
  return wanted;
}

void take_particles(Columns& columns, truth::SiliconTruth& truth) {
  std::unordered_map<std::uint64_t, std::uint32_t> hit_counts;
  for (const std::uint64_t particle : truth.particle_id) ++hit_counts[particle];
  hit_counts.erase(0);
  const std::size_t with_hits = hit_counts.size();

  const std::vector<std::int64_t> ids = columns.get_ids("particle_id");
  const auto types = columns.get_or_zeros<std::int32_t>(column_among(columns, {"particle_type", "pdg_id"}));
  // ColliderML lists quarks too.
  const auto charges = columns.get_or_zeros<float>(column_among(columns, {"q", "charge"}));
  const auto floats = [&](std::string_view name) { return finite_floats(columns, name); };
  const std::array vertex{floats("vx"), floats("vy"), floats("vz")};
  const std::array momentum{floats("px"), floats("py"), floats("pz")};
  std::unordered_map<std::uint64_t, std::size_t> rows;
  std::size_t known = 0;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const auto id = static_cast<std::uint64_t>(ids[row]);
    if (const auto [earlier, is_new] = rows.emplace(id, row); !is_new)
      throw InputError(std::format("rows {} and {} have the same particle_id, {}", earlier->second, row, id));
    known += hit_counts.count(id);
    truth.particles.push_back({id,
                               types[row],
                               static_cast<int>(std::lround(charges[row])),
                               {vertex[0][row], vertex[1][row], vertex[2][row]},
                               {momentum[0][row], momentum[1][row], momentum[2][row]},
                               hit_counts.contains(id) ? hit_counts[id] : 0});
  }
  // Some ids are alike in any two events. A table may well leave out soft particles, but then it lists few without
  // hits.
  if (2 * known < std::min(with_hits, ids.size())) {
    throw InputError(std::format("only {} of its {} particles are among the {} that made hits; is it of another event?",
                                 known, ids.size(), with_hits));
  }
}

}  // namespace driftline::io
