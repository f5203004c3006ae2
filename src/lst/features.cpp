// Networks belong to these exact inputs: any change here means training them again.
#include "lst/features.hpp"

#include <bit>

namespace driftline::lst {
namespace {

constexpr float curvature_unit = 0.01F;

float softened(float value) { return rough_log2(1 + value); }

}  // namespace

Direction outer_direction(const Job& job, const Chain& chain) {
  const int layer = job.setup.geometry.modules()[job.work.objects.mini_doublets[chain.mini_doublets[0]].module].layer;
  return seen_from_origin(job.work.sites[chain.mini_doublets[layer == 1 || layer == 7 ? 1 : 0]].position);
}

Direction seed_direction(const Job& job, const Chain& seed) {
  const Vector3<float>& direction = job.work.seed_states[seed.seed].direction;
  return {eta_of(direction.z), angle_of(direction.x, direction.y)};
}

std::array<float, classifier_inputs> classifier_features(const Job& job, const Chain& chain) {
  const Workspace& work = job.work;
  const Fit<float>& fit = chain.fit;
  const std::int32_t first = chain.mini_doublets[0];
  const std::int32_t last = chain.mini_doublets[chain.length - 1];
  const Chain* seed = chain.seed < 0 ? nullptr : &work.objects.seeds[chain.seed];
  return {softened(fit.chi2_across),
          softened(fit.chi2_along),
          softened(fit.chi2_slope),
          softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          softened(magnitude(fit.cot)),
          magnitude(fit.curvature) / curvature_unit,
          softened(squared(fit.d0) / fit.d0_variance),
          softened(10 * magnitude(fit.d0)),
          softened(magnitude(fit.z0) / 5),
          rough_log2(fit.curvature_variance),
          rough_log2(fit.z0_variance),
          transverse(work.sites[first].position) / 50,
          magnitude(work.sites[first].position.z) / 100,
          transverse(work.sites[last].position) / 50,
          magnitude(work.sites[last].position.z) / 100,
          work.crowding[first],
          work.crowding[chain.mini_doublets[chain.length / 2]] + work.crowding[last],
          to_float(chain.length),
          seed && seed->tight ? 1.0F : 0.0F,
          seed ? softened(100 * magnitude(seed->fit.d0)) : 0.0F,
          seed ? rough_log2(seed->fit.curvature_variance) : 0.0F};
}

std::array<float, classifier_inputs> classifier_features(const Job& job, const Track& track) {
  const Fit<float>& fit = track.fit;
  const Chain& chain = job.work.objects.of_kind(track.built_as)[track.index];
  const Vector3<float>& first = job.setup.frames[track.crossings.front().module].centre;
  const auto modules = static_cast<float>(track.crossings.size());
  float crowding = 0;
  std::uint64_t layers = 0;
  for (const Crossing& crossing : track.crossings) {
    crowding += softened(to_float(job.work.mini_doublets_in_module[crossing.module].size()));
    layers |= std::uint64_t{1} << job.setup.module_layers[crossing.module];
  }
  return {softened(fit.chi2_across / modules),
          softened(fit.chi2_along / modules),
          softened(fit.chi2_slope / modules),
          softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          softened(magnitude(fit.cot)),
          rough_log2(magnitude(fit.curvature) / curvature_unit + 0.01F),
          softened(squared(fit.d0) / fit.d0_variance),
          softened(10 * magnitude(fit.d0)),
          softened(magnitude(fit.z0) / 5),
          to_float(track.hit_count),
          to_float(std::popcount(layers)),
          2 * modules - to_float(track.hit_count),
          transverse(first) / 50,
          magnitude(first.z) / 100,
          to_float(track.holes[0]),
          to_float(track.holes[1]),
          to_float(track.holes[2]),
          crowding / modules,
          to_float(chain.length),
          chain.length == 0 ? 0 : chain.score,
          track.seed < 0 ? 0 : to_float(job.work.seed_hits[track.seed].count - 2)};
}

std::array<float, embedding_inputs> embedding_features(const Fit<float>& fit) {
  return {eta_of(fit.cot),
          fit.cos_phi,
          fit.sin_phi,
          fit.curvature / curvature_unit,
          fit.z0 / 10,
          fit.d0 / (1 + magnitude(fit.d0)),
          rough_log2(fit.curvature_variance),
          rough_log2(fit.phi_variance),
          rough_log2(fit.cot_variance),
          rough_log2(fit.z0_variance)};
}

std::vector<Features> features_of(const Job& job, std::span<const Chain> chains) {
  std::vector<Features> all;
  all.reserve(chains.size());
  for (const Chain& chain : chains) {
    if (chain.length == 0) {
      all.push_back({{}, embedding_features(chain.fit), seed_direction(job, chain)});
    } else {
      all.push_back({classifier_features(job, chain), embedding_features(chain.fit), outer_direction(job, chain)});
    }
  }
  return all;
}

std::vector<Features> features_of(const Job& job, std::span<const Track> tracks) {
  std::vector<Features> all(tracks.size());
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    if (tracks[index].passed) all[index].classifier = classifier_features(job, tracks[index]);
  }
  return all;
}

}  // namespace driftline::lst
