#include "sim/tpc/tracks.hpp"

#include <algorithm>
#include <numbers>

namespace driftline::sim {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double radius_per_gev = 667;  // In 0.5 T.
constexpr double mean_tracks_per_collision = 12;

double half_length(const tpc::PadRow& row) { return row.pads * row.pad_width / 2; }

/// The 1 / beta^2 fall and the logarithmic rise of Bethe's formula, about 1 at the minimum.
double ionisation_of(double momentum, double mass) {
  const double beta_gamma = momentum / mass;
  const double inverse_beta_squared = 1 + 1 / (beta_gamma * beta_gamma);
  return std::clamp(inverse_beta_squared * (0.83 + 0.08 * std::log(beta_gamma)), 1.0, 15.0);
}

/// From the beam line through a random point of a random row, or just beside it.
Helix make_primary(std::span<const tpc::PadRow> rows, double momentum, Random& random) {
  const tpc::PadRow& target = rows[random.below(static_cast<int>(rows.size()))];
  const double y = random.uniform(-1.3, 1.3) * half_length(target);
  const double pt = momentum * (0.1 + 0.22 * (random.exponential() + random.exponential()));
  const double species = random.uniform();
  const double kaon_or_proton = species < 0.94 ? 0.4937 : 0.9383;
  const double mass = species < 0.82 ? 0.1396 : kaon_or_proton;
  Helix helix{.radius = radius_per_gev * pt,
              .sense = random.chance(0.5) ? 1.0 : -1.0,
              .total_angle = 0.7 * full_turn,
              .z_per_arc = std::sinh(random.uniform(0, 1.1))};
  const double chord_sine = std::min(std::hypot(target.x, y) / (2 * helix.radius), 1.0);
  const double to_centre = std::atan2(y, target.x) + helix.sense * std::acos(chord_sine);
  helix.centre_x = helix.radius * std::cos(to_centre);
  helix.centre_y = helix.radius * std::sin(to_centre);
  helix.start_angle = to_centre + full_turn / 2;
  helix.ionisation = ionisation_of(pt * std::hypot(1, helix.z_per_arc), mass);
  return helix;
}

/// An electron of a few MeV, born anywhere in the gas, that curls along the field.
Helix make_looper(std::span<const tpc::PadRow> rows, Random& random) {
  const tpc::PadRow& home = rows[random.below(static_cast<int>(rows.size()))];
  return {.centre_x = home.x + random.uniform(-0.5, 0.5) * home.pad_height,
          .centre_y = random.uniform(-1, 1) * half_length(home),
          .radius = radius_per_gev * (0.003 + 0.015 * random.exponential()),
          .start_angle = random.uniform(0, full_turn),
          .sense = random.chance(0.5) ? 1.0 : -1.0,
          .total_angle = full_turn * (1 + 5 * random.exponential()),
          .start_z = random.uniform(0, drift_length),
          .z_per_arc = 0.3 * random.normal(),
          .ionisation = 1.45,
          .looper = true};
}

}  // namespace

std::vector<tpc::PadRow> rows_with_lengths(const tpc::Geometry& geometry) {
  std::vector<tpc::PadRow> rows;
  for (int index = 0; index < geometry.rows(); ++index) {
    tpc::PadRow row = geometry.row(index);
    if (row.pad_width <= 0) row.pad_width = 0.5;
    if (row.pad_height <= 0) row.pad_height = std::min(1.0, 160.0 / geometry.rows());
    if (row.x <= 0) row.x = rows.empty() ? 85 : rows.back().x + row.pad_height;
    rows.push_back(row);
  }
  return rows;
}

std::vector<Helix> make_tracks(std::span<const tpc::PadRow> rows, const TpcSettings& settings, double rate,
                               Random& random) {
  const double earliest = -drift_length / drift_per_bin;
  const auto count = static_cast<std::size_t>(rate * (settings.time_bins - earliest));
  std::vector<Helix> tracks;
  double collision_time = 0;
  double collision_z = 0;
  while (tracks.size() < count) {
    if (tracks.empty() || random.chance(1 / mean_tracks_per_collision)) {
      collision_time = random.uniform(earliest, settings.time_bins);
      collision_z = 6 * random.normal();
    }
    Helix helix = random.chance(settings.looper_fraction) ? make_looper(rows, random)
                                                          : make_primary(rows, settings.momentum, random);
    helix.start_time = collision_time;
    if (!helix.looper) helix.start_z = collision_z;
    tracks.push_back(helix);
  }
  return tracks;
}

std::vector<Passage> passages_through(const tpc::PadRow& row, std::span<const Helix> tracks) {
  // A track that grazes the row would cross it for ever on a straight line.
  constexpr double steepest = 4;
  std::vector<Passage> passages;
  for (int track = 0; track < std::ssize(tracks); ++track) {
    const Helix& helix = tracks[track];
    const double cosine = (row.x - helix.centre_x) / helix.radius;
    if (std::abs(cosine) >= 1) continue;
    for (const double side : {-1.0, 1.0}) {
      const double sine = side * std::sqrt(1 - cosine * cosine);
      const double y = helix.centre_y + helix.radius * sine;
      if (std::abs(y) > half_length(row) + row.pad_width) continue;
      const double arc_per_x = -helix.sense * side * std::min(1 / std::abs(sine), steepest);
      const double angle = helix.sense * (std::atan2(sine, cosine) - helix.start_angle);
      const double first_angle = angle - full_turn * std::floor(angle / full_turn);
      for (int turn = 0; first_angle + turn * full_turn < helix.total_angle; ++turn) {
        const double z = helix.start_z + (first_angle + turn * full_turn) * helix.radius * helix.z_per_arc;
        if (z <= 0 || z >= drift_length) continue;
        passages.push_back({track, y, drift_length - z, helix.sense * cosine * arc_per_x, helix.z_per_arc * arc_per_x});
      }
    }
  }
  return passages;
}

}  // namespace driftline::sim
