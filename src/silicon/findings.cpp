#include "silicon/findings.hpp"

#include <algorithm>

namespace driftline::silicon {
namespace {

/// Its argument must be small enough for a float.
float exponential(float x) {
  // Derived: (1 + x / n + (x / n)^2 / 2)^n. The library's may differ in its last bit.
  constexpr int squarings = 10;
  const double step = static_cast<double>(x) / (1 << squarings);
  double power = 1 + step + step * step / 2;
  for (int turn = 0; turn < squarings; ++turn) power *= power;
  return static_cast<float>(power);
}

Track track_of(const Perigee<float>& perigee, float score, const Environment& around) {
  constexpr float surest = 16;
  const tracking::Fit<float>& fit = perigee.fit;
  const float qop = tracking::charge_over_p_of(fit, around.model.central_field);
  Track track{.d0 = fit.d0 / cm_per_mm,
              .z0 = fit.z0 / cm_per_mm,
              .phi = angle_of(fit.cos_phi, fit.sin_phi),
              .theta = angle_of(fit.cot, 1.0F),
              .qop = qop,
              .pt = 1 / std::max(std::abs(qop) * tracking::secant_of(fit), FLT_MIN),
              .eta = eta_of(fit.cot),
              .chi2 = perigee.chi2,
              .score = 1 / (1 + exponential(-std::clamp(score, -surest, surest))),
              .holes = static_cast<std::uint32_t>(perigee.holes)};
  constexpr std::array sources{tracking::at_d0, tracking::at_z0, tracking::at_phi, tracking::at_cot, tracking::at_qop};
  const std::array factors{1 / cm_per_mm, 1 / cm_per_mm, 1.0F, -1 / (1 + squared(fit.cot)), 1.0F};
  for (int i = 0; i < tracking::perigee_parameters; ++i) {
    for (int j = 0; j <= i; ++j)
      track.covariance[tracking::triangle_place(i, j)] =
          factors[i] * factors[j] * perigee.covariance(sources[i], sources[j]);
  }
  // An error of the field is much the same all along a track, so no hit shows it. A steep one feels any part of it that
  // is not along z.
  track.covariance.back() += squared(around.field_error * tracking::secant_of(fit) * qop);
  return track;
}

bool is_surely_below(const Track& track, float pt) {
  constexpr float sigmas = 3;
  return track.pt < pt * (1 - sigmas * square_root(track.covariance.back()) / std::abs(track.qop));
}

/// Counts what Summary::warnings() judges.
void count_misfits(std::span<const Track> tracks, float min_pt, Summary& summary) {
  constexpr std::size_t many_hits = 2000;
  constexpr float poor_chi2 = 3;
  if (min_pt <= 0.5F && summary.hits >= many_hits && summary.hits_on_tracks * 10 < summary.hits)
    summary.barren_events = 1;
  for (const Track& track : tracks) {
    if (track.pt < 1) continue;
    ++summary.stiff_tracks;
    if (track.chi2 > poor_chi2 * static_cast<float>(2 * track.hit_count - tracking::perigee_parameters))
      ++summary.poor_stiff_tracks;
  }
}

}  // namespace

void export_findings(const Findings& findings, const Setup& setup, Result& result) {
  const DetectorView& detector = setup.detector;
  std::vector<std::pair<Track, const HitList*>> admitted;
  for (const FittedTrack& fitted : findings.fits.all()) {
    const Candidate& candidate = findings.tracks[fitted.track];
    if (candidate.hits.count < detector.min_hits || candidate.score < detector.min_track_score) continue;
    const Track track = track_of(fitted.perigee, candidate.score, detector.environment);
    if (!is_surely_below(track, detector.min_pt)) admitted.emplace_back(track, &candidate.hits);
  }
  std::ranges::stable_sort(admitted, std::greater{}, [](const auto& entry) { return entry.first.pt; });

  result = {std::move(result.tracks), std::move(result.hits)};
  result.tracks.clear();
  result.hits.clear();
  for (auto& [track, hits] : admitted) {
    track.first_hit = result.hits.size();
    track.hit_count = hits->count;
    for (const HitId hit : *hits) result.hits.push_back(findings.inputs[hit].value);
    result.tracks.push_back(track);
  }
  result.summary = {.events = 1,
                    .hits = static_cast<std::size_t>(findings.inputs.rows.bound),
                    .tracks = result.tracks.size(),
                    .hits_on_tracks = result.hits.size(),
                    .narrowed_windows = findings.counts->narrowed_windows,
                    .failed_fits = static_cast<std::size_t>(findings.tracks.rows.bound - findings.fits.rows.bound),
                    .hits_off_sensor = findings.counts->hits_off_sensor,
                    .setup_warnings = setup.layout.warnings};
  count_misfits(result.tracks, detector.min_pt, result.summary);
}

}  // namespace driftline::silicon
