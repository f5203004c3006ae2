#include "driftline/io/silicon/tables.hpp"

#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

#include "driftline/truth/silicon/score.hpp"
#include "io/table/builder.hpp"

namespace driftline::io {
namespace {

std::vector<std::int64_t> event_column(const SiliconEvent& event, std::size_t rows) {
  std::vector<std::int64_t> numbers(rows, static_cast<std::int64_t>(event.number));
  return numbers;
}

void add_errors(TableBuilder& table, std::span<const silicon::Track> tracks) {
  const auto& names = truth::perigee_names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    table.add(std::format("{}_error", names[i]), tracks,
              [&](const silicon::Track& track) { return std::sqrt(track.covariance[i * (i + 3) / 2]); });
  }
  for (std::size_t i = 0, place = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j, ++place) {
      table.add(std::format("cov_{}_{}", names[j], names[i]), tracks,
                [&](const silicon::Track& track) { return track.covariance[place]; });
    }
  }
}

}  // namespace

Table silicon_track_table(const SiliconEvent& event, const silicon::Result& result) {
  using silicon::Track;
  const std::span<const Track> tracks = result.tracks;
  std::vector<std::int32_t> ids(tracks.size());
  std::iota(ids.begin(), ids.end(), 1);
  TableBuilder table;
  table.add("event", event_column(event, tracks.size()))
      .add("track_id", std::move(ids))
      .add("d0", tracks, &Track::d0)
      .add("z0", tracks, &Track::z0)
      .add("phi", tracks, &Track::phi)
      .add("theta", tracks, &Track::theta)
      .add("qop", tracks, &Track::qop)
      .add("pt", tracks, &Track::pt)
      .add("eta", tracks, &Track::eta)
      .add("charge", tracks, [](const Track& track) { return track.qop < 0 ? -1 : 1; })
      .add("chi2", tracks, &Track::chi2)
      .add("ndf", tracks, [](const Track& track) { return 2 * static_cast<std::int32_t>(track.hit_count) - 5; })
      .add("holes", tracks, [](const Track& track) { return static_cast<std::int32_t>(track.holes); })
      .add("score", tracks, &Track::score)
      .add_lists("hit_ids", tracks, [&](const Track& track) {
        return result.hits_of(track) | std::views::transform([&](std::uint32_t hit) { return event.hit_id[hit]; });
      });
  add_errors(table, tracks);
  return table.table();
}

Table submission_table(const SiliconEvent& event, const silicon::Result& result) {
  std::vector<std::int32_t> track_ids(event.hit_id.size());
  for (std::size_t track = 0; track < result.tracks.size(); ++track) {
    for (const std::uint32_t hit : result.hits_of(result.tracks[track]))
      track_ids[hit] = static_cast<std::int32_t>(track + 1);
  }
  return TableBuilder()
      .add("event_id", event_column(event, event.hit_id.size()))
      .add("hit_id", event.hit_id)
      .add("track_id", std::move(track_ids))
      .table();
}

Table hit_table(const SiliconEvent& event, const std::optional<silicon::Geometry>& geometry) {
  const silicon::Event& hits = event.hits;
  TableBuilder table;
  table.add("hit_id", event.hit_id).add("x", hits.x).add("y", hits.y).add("z", hits.z);
  if (geometry) {
    const auto modules = geometry->modules();
    table.add("volume_id", hits.module, [&](std::uint32_t place) { return modules[place].volume_id; })
        .add("layer_id", hits.module, [&](std::uint32_t place) { return modules[place].layer_id; })
        .add("module_id", hits.module, [&](std::uint32_t place) { return modules[place].module_id; });
  }
  if (!hits.sigma_u.empty()) table.add("sigma_u", hits.sigma_u).add("sigma_v", hits.sigma_v);
  if (!hits.size_u.empty()) table.add("size_u", hits.size_u).add("size_v", hits.size_v);
  return table.table();
}

Table hit_truth_table(const SiliconEvent& event) {
  TableBuilder table;
  table.add("hit_id", event.hit_id).add("particle_id", event.truth.particle_id);
  if (event.truth.weight.size() == event.hit_id.size()) table.add("weight", event.truth.weight);
  return table.table();
}

Table particle_table(const SiliconEvent& event) {
  using truth::SiliconParticle;
  const std::span<const SiliconParticle> particles = event.truth.particles;
  TableBuilder table;
  table.add("particle_id", particles, &SiliconParticle::id).add("particle_type", particles, &SiliconParticle::pdg_id);
  const auto add = [&](const std::string& letter, silicon::Vector3<float> SiliconParticle::* vector) {
    table.add(letter + "x", particles, [&](const SiliconParticle& particle) { return (particle.*vector).x; })
        .add(letter + "y", particles, [&](const SiliconParticle& particle) { return (particle.*vector).y; })
        .add(letter + "z", particles, [&](const SiliconParticle& particle) { return (particle.*vector).z; });
  };
  add("v", &SiliconParticle::vertex);
  add("p", &SiliconParticle::momentum);
  return table.add("q", particles, &SiliconParticle::charge)
      .add("nhits", particles, &SiliconParticle::hit_count)
      .table();
}

}  // namespace driftline::io
