#include "lst/growth.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "lst/hit_search.hpp"

namespace driftline::lst {
namespace {

using Filter = Trajectory<float>;

constexpr int most_holes_in_a_row = 2;
/// The cosine of the angle to the radius below which a track curls too much to be followed.
constexpr float least_outwardness = 0.3F;
constexpr float largest_turn = 1.8F;
constexpr float search_sigmas = 3;

/// The path to where the helix meets the layer, if it does.
std::optional<float> path_to(const Layer& layer, const Filter& filter) {
  const float cot = filter.direction.z;
  const float surface = layer.surface().middle();
  if (layer.is_disk && magnitude(cot) < 0.01F) return std::nullopt;
  const float path =
      layer.is_disk ? ((cot < 0 ? -surface : surface) - filter.position.z) / cot : filter.path_to_radius(surface);
  if (!(magnitude(path * filter.curvature) < largest_turn)) return std::nullopt;
  const float thickness = layer.surface().high - layer.surface().low;
  const bool within = layer.is_disk ? layer.radius.holds(transverse(filter.position_after(path)),
                                                         layer.half_length + thickness / magnitude(cot))
                                    : magnitude(filter.position.z + path * cot) <
                                          layer.depth.high + layer.half_length + thickness * magnitude(cot);
  return within ? std::optional(path) : std::nullopt;
}

}  // namespace

Track Grower::grow(ChainKind kind, std::int32_t index) {
  const Chain& chain = job_.work.objects.of_kind(kind)[index];
  found_.clear();
  holes_.clear();
  if (chain.seed >= 0) {
    start_at_seed(chain);
  } else {
    grow_inwards(chain);
  }
  plan_stops(chain);
  holes_in_a_row_ = 0;
  bool going = true;
  for (const Stop& stop : stops_) {
    if (stop.mini_doublet >= 0) {
      visit_own(stop.mini_doublet);
      const Crossing& own = job_.work.objects.mini_doublets[stop.mini_doublet];
      found_.push_back({travelled_, own});
      search_layer(*stop.layer, own.module);
      going = true;
    } else if (going && stop.path > 0) {
      going = explore(*stop.layer);
    }
  }

  std::ranges::sort(found_, {}, [](const Found& found) { return std::pair(found.path, found.crossing.module); });
  Track track{.built_as = kind, .index = index, .seed = chain.seed};
  if (found_.empty()) return track;
  track.crossings.reserve(found_.size());
  for (const auto& [path, crossing] : found_) {
    track.crossings.push_back(crossing);
    track.hit_count += crossing.hits[0] >= 0 && crossing.hits[1] >= 0 ? 2 : 1;
  }
  for (const float path : holes_)
    ++track.holes[(path > found_.front().path ? 1 : 0) + (path > found_.back().path ? 1 : 0)];
  return track;
}

void Grower::prefetch(const Chain& chain) const {
  if (chain.seed >= 0) __builtin_prefetch(&job_.work.seed_states[chain.seed]);
  for (const std::int32_t doublet : std::span(chain.mini_doublets).first(chain.length)) {
    __builtin_prefetch(&job_.work.objects.mini_doublets[doublet]);
    __builtin_prefetch(&job_.work.sites[doublet]);
    __builtin_prefetch(&job_.work.sites[doublet].slope_variance);
  }
}

void Grower::start_at_seed(const Chain& chain) {
  SeedState<float> seed = job_.work.seed_states[chain.seed];
  if (chain.length > 0) {
    // The whole chain knows the curvature far better.
    seed.curvature = chain.fit.curvature;
    seed.curvature_variance = 4 * chain.fit.curvature_variance;
  }
  filter_ = trajectory_of(seed, job_.setup.windows);
  scattering_ = scattering_of(filter_, job_.setup.windows);
  filter_.scatter(scattering_.kink * 2 * job_.setup.windows.pixel_material);
  travelled_ = 0;
}

/// Leaves the filter at the chain's first mini-doublet.
void Grower::grow_inwards(const Chain& chain) {
  const auto own = std::span(chain.mini_doublets).first(chain.length);
  const std::vector<Site<float>>& sites = job_.work.sites;
  filter_ = first_guess(sites[own.front()].position, sites[own[own.size() / 2]].position, sites[own.back()].position);
  scattering_ = scattering_of(filter_, job_.setup.windows);
  for (const std::int32_t mini_doublet : own | std::views::reverse) visit_own(mini_doublet);
  travelled_ = 0;
  const Filter at_first = filter_;
  plan_stops(chain);
  holes_in_a_row_ = 0;
  for (const Stop& stop : stops_ | std::views::reverse) {
    if (stop.mini_doublet < 0 && stop.path <= 0 && !explore(*stop.layer)) break;
  }
  filter_ = at_first;
  filter_.inflate(4);  // It is about to meet the same hits again.
  travelled_ = 0;
}

void Grower::plan_stops(const Chain& chain) {
  const auto own = std::span(chain.mini_doublets).first(chain.length);
  const auto layer_of = [&](std::int32_t doublet) {
    return job_.setup.module_layers[job_.work.objects.mini_doublets[doublet].module];
  };
  stops_.clear();
  std::uint64_t own_layers = 0;
  for (const std::int32_t doublet : own) {
    stops_.push_back(
        {filter_.path_past(job_.work.sites[doublet].position), &job_.setup.layers[layer_of(doublet)], doublet});
    own_layers |= std::uint64_t{1} << layer_of(doublet);
  }
  for (std::size_t index = 0; index < job_.setup.layers.size(); ++index) {
    if ((own_layers >> index & 1) != 0) continue;
    const Layer& layer = job_.setup.layers[index];
    if (const auto path = path_to(layer, filter_)) stops_.push_back({*path, &layer, -1});
  }
  std::ranges::sort(stops_, {}, [](const Stop& stop) { return std::pair(stop.path, stop.layer); });
}

bool Grower::explore(const Layer& layer) {
  const std::optional<float> path = path_to(layer, filter_);
  if (!path) return true;
  travel(*path);
  return search_layer(layer, -1) && holes_in_a_row_ < most_holes_in_a_row;
}

void Grower::visit_own(std::int32_t mini_doublet) {
  const Site<float>& site = job_.work.sites[mini_doublet];
  const Vector3<float> normal = cross(site.across, site.along);
  travel(filter_.path_to_plane(site.position, normal));
  take(site, normal);
}

/// From somewhere within the layer. False if the track does not head outwards.
bool Grower::search_layer(const Layer& layer, std::int32_t own_module) {
  const Vector3<float> position = filter_.position;
  const Vector3<float> direction = filter_.direction;
  const float radius = transverse(position);
  const float outwardness = filter_.forwards(position) / radius;
  if (!(outwardness > least_outwardness) || !(magnitude(position.z) + magnitude(direction.z) < 1e5F)) return false;
  const float aside = search_sigmas * square_root(magnitude(filter_.covariance(Filter::offset, Filter::offset))) + 0.1F;
  const float above = search_sigmas * square_root(magnitude(filter_.covariance(Filter::height, Filter::height))) + 0.1F;

  // Within the layer's thickness, the track strays from the line to the origin.
  const float thickness = (layer.surface().high - layer.surface().low + 1) * (own_module < 0 ? 0.5F : 1);
  const float span = thickness / (layer.is_disk ? std::max(magnitude(direction.z), 0.1F) : outwardness);
  const float per_distance = 1 / square_root(dot(position, position));
  const float climb = magnitude(direction.z * radius - position.z * outwardness) * per_distance;
  const Direction reach{
      (1.1F * layer.half_length + span * climb + above * radius * per_distance) / radius,
      (1.1F * layer.half_width + span * magnitude(filter_.leftwards(position)) / radius + aside) / radius};
  if (!(reach.eta + reach.phi < 2)) return false;
  nearby_.clear();
  layer.modules.for_each_near(seen_from_origin(position), reach, [&](std::int32_t module) {
    const ModuleFrame& frame = job_.setup.frames[module];
    const float depth = dot(direction, frame.normal);
    if (module == own_module || magnitude(depth) < 0.1F) return;
    const float path = dot(frame.centre - position, frame.normal) / depth;
    const Vector3<float> offset = sheared(position, -path, direction) - frame.centre;
    const float slack = aside + magnitude(filter_.curvature) * squared(path);
    if (magnitude(dot(offset, frame.across)) < frame.half_width + slack &&
        magnitude(dot(offset, frame.along)) < frame.half_length + slack + above) {
      nearby_.emplace_back(path, module);
      prefetch_hits(job_, module);
    }
  });
  std::ranges::sort(nearby_);

  bool expected = false;
  bool seen = own_module >= 0;
  for (const auto& [path, module] : nearby_) {
    const ModuleFrame& frame = job_.setup.frames[module];
    const Vector3<float> ahead = sheared(position, -path, direction);
    travel(filter_.path_to_plane(sheared(ahead, dot(ahead - frame.centre, frame.normal), frame.normal), frame.normal));
    const Finding finding = search_module(job_, module, filter_);
    expected = expected || finding.expected;
    if (finding.crossing.hits[0] < 0 && finding.crossing.hits[1] < 0) continue;
    seen = true;
    found_.push_back({travelled_, finding.crossing});
    take(site_of(job_, finding.crossing), frame.normal);
  }
  if (seen) {
    holes_in_a_row_ = 0;
  } else if (expected) {
    holes_.push_back(travelled_);
    ++holes_in_a_row_;
    filter_.scatter(scattering_.kink * job_.setup.windows.layer_material);
  }
  return true;
}

void Grower::travel(float path) {
  cross_gap(filter_, path, scattering_, job_.setup.windows);
  travelled_ += path;
}

void Grower::take(const Site<float>& site, const Vector3<float>& normal) {
  Fit<float> unused{};
  measure_site(filter_, site, normal, unused);
  filter_.settle();
  cross_module(filter_, normal, scattering_, job_.setup.windows);
}

}  // namespace driftline::lst
