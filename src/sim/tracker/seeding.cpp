#include "sim/tracker/seeding.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "sim/tracker/seed_fit.hpp"

namespace driftline::sim::tracker {
namespace {

constexpr std::uint32_t quadruplet_iteration = 4;
constexpr std::uint32_t triplet_iteration = 22;
constexpr std::uint32_t low_pt_iteration = 23;
constexpr double least_pt = 0.6;
constexpr double least_low_pt = 0.58;
constexpr double largest_dxy = 0.4;
constexpr double largest_dz = 25;
/// A real search drops many triplets because a quadruplet has used their hits.
constexpr double kept_triplets = 0.6;
/// Where a wrong hit is looked for: in phi, and in cm along the layer.
constexpr double confusion_angle = 0.05;
constexpr double confusion_distance = 0.1;

/// A particle's hits on one layer.
struct Visit {
  std::int32_t first;
  std::int32_t count;
};

std::vector<Visit> visits_of(std::span<const PixelHit> hits) {
  std::vector<Visit> visits;
  for (std::int32_t hit = 0; hit < std::ssize(hits); ++hit) {
    if (hit == 0 || hits[hit].particle != hits[hit - 1].particle || hits[hit].layer != hits[hit - 1].layer)
      visits.push_back({hit, 0});
    ++visits.back().count;
  }
  return visits;
}

/// For each visit, the one most easily mistaken for it.
std::vector<std::optional<Visit>> neighbours_of(std::span<const PixelHit> hits, std::span<const Visit> visits) {
  struct Place {
    int layer;
    double along;  ///< One of the radius and z is constant on a layer.
    double phi;
    std::size_t visit;
  };
  std::vector<Place> places;
  for (std::size_t visit = 0; visit < visits.size(); ++visit) {
    const PixelHit& hit = hits[visits[visit].first];
    places.push_back({hit.layer, hit.position.transverse() + hit.position.z, hit.position.phi(), visit});
  }
  std::ranges::sort(places, {}, [](const Place& place) { return std::tuple(place.layer, place.along, place.visit); });

  std::vector<std::optional<Visit>> neighbours(visits.size());
  std::vector<double> nearest(visits.size(), confusion_distance);
  for (auto one = places.begin(); one != places.end(); ++one) {
    for (auto other = one + 1; other != places.end() && other->layer == one->layer; ++other) {
      const double distance = other->along - one->along;
      if (distance >= confusion_distance) break;
      const double angle = std::abs(other->phi - one->phi);
      if (std::min(angle, full_turn - angle) > confusion_angle) continue;
      for (const auto& [visit, neighbour] :
           {std::pair(one->visit, other->visit), std::pair(other->visit, one->visit)}) {
        if (distance >= nearest[visit]) continue;
        nearest[visit] = distance;
        neighbours[visit] = visits[neighbour];
      }
    }
  }
  return neighbours;
}

std::optional<lst::Seed> selected_seed(std::span<const PixelHit> hits, std::span<const std::int32_t> chosen,
                                       double field) {
  const bool quadruplet = chosen.size() == 4;
  std::optional<lst::Seed> seed = fit_seed(hits, chosen, field, quadruplet ? least_low_pt : least_pt);
  if (!seed || std::abs(seed->dxy) > largest_dxy || std::abs(seed->dz) > largest_dz) return std::nullopt;
  seed->iteration = quadruplet ? quadruplet_iteration : triplet_iteration;
  if (quadruplet && Vector::from(seed->momentum).transverse() < least_pt) seed->iteration = low_pt_iteration;
  return seed;
}

/// Tries every way to take one hit from each visit.
void add_seeds(std::span<const PixelHit> hits, std::span<const Visit> window, double field, Random& random,
               std::vector<lst::Seed>& seeds) {
  int combinations = 1;
  for (const Visit& visit : window) combinations *= visit.count;
  for (int combination = 0; combination < combinations; ++combination) {
    if (window.size() == 3 && !random.chance(kept_triplets)) continue;
    std::array<std::int32_t, 4> chosen{};
    int choice = combination;
    for (std::size_t layer = 0; layer < window.size(); ++layer) {
      chosen[layer] = window[layer].first + choice % window[layer].count;
      choice /= window[layer].count;
    }
    if (const auto seed = selected_seed(hits, std::span(chosen).first(window.size()), field)) seeds.push_back(*seed);
  }
}

}  // namespace

std::vector<lst::Seed> find_seeds(std::span<const PixelHit> hits, double field, Random& random) {
  const std::vector<Visit> visits = visits_of(hits);
  const std::vector<std::optional<Visit>> neighbours = neighbours_of(hits, visits);
  std::vector<lst::Seed> seeds;
  for (const std::size_t length : {4, 3}) {
    for (std::size_t end = length; end <= visits.size(); ++end) {
      const auto window = std::span(visits).subspan(end - length, length);
      if (hits[window.front().first].particle != hits[window.back().first].particle) continue;
      add_seeds(hits, window, field, random, seeds);
      for (std::size_t wrong = 0; wrong < length; ++wrong) {
        const std::optional<Visit>& neighbour = neighbours[end - length + wrong];
        if (!neighbour) continue;
        std::vector mixed(window.begin(), window.end());
        mixed[wrong] = *neighbour;
        add_seeds(hits, mixed, field, random, seeds);
      }
    }
  }
  // Otherwise a seed's place in the list would give away its particle.
  for (auto left = static_cast<int>(seeds.size()); left > 1; --left)
    std::swap(seeds[left - 1], seeds[random.below(left)]);
  return seeds;
}

}  // namespace driftline::sim::tracker
