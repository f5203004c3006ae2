#include <algorithm>

#include "lst/claims.hpp"
#include "lst/record.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {
namespace {

/// The accepted helices, in lists by azimuth.
class Helices {
 public:
  Helices(float sigmas, bool exhaustive) : sigmas_(sigmas), last_in_bin_(exhaustive ? 1 : 256, -1) {}

  void add(const Fit<float>& fit) {
    const float phi = angle_of(fit.cos_phi, fit.sin_phi);
    std::int32_t& last = last_in_bin_[bin_of(phi) % last_in_bin_.size()];
    entries_.push_back({&fit, phi, fit.cot, last});
    last = static_cast<std::int32_t>(entries_.size()) - 1;
  }

  /// Whether one of them is the same within errors.
  [[nodiscard]] bool hold(const Fit<float>& fit) const {
    const float phi = angle_of(fit.cos_phi, fit.sin_phi);
    for (std::size_t bin = bin_of(phi - 1.01F * same_track_reach); bin <= bin_of(phi + 1.01F * same_track_reach);
         ++bin) {
      for (std::int32_t next = last_in_bin_[bin % last_in_bin_.size()]; next >= 0; next = entries_[next].previous) {
        const Entry& other = entries_[next];
        if (has_similar_dip(fit, other.cot) && is_same_track(fit, *other.fit, angle_between(phi, other.phi), sigmas_))
          return true;
      }
    }
    return false;
  }

 private:
  struct Entry {
    const Fit<float>* fit;
    float phi;
    float cot;
    std::int32_t previous;
  };

  /// Counted from a turn back, so that it is never negative.
  [[nodiscard]] std::size_t bin_of(float phi) const {
    return static_cast<std::size_t>((phi / (2 * pi) + 1) * static_cast<float>(last_in_bin_.size()));
  }

  float sigmas_;
  std::vector<std::int32_t> last_in_bin_;
  std::vector<Entry> entries_;
};

std::vector<const Track*> best_tracks_first(const EventWork& job) {
  const EventColumns scene = job.scene();
  std::vector<std::pair<float, const Track*>> ranked;
  for (const Track& track : job.work.objects.tracks) {
    if (track.passed) ranked.emplace_back(-worth_of(scene, track), &track);
  }
  std::ranges::sort(ranked);
  std::vector<const Track*> tracks(ranked.size());
  std::ranges::transform(ranked, tracks.begin(), [](const auto& entry) { return entry.second; });
  return tracks;
}

}  // namespace

/// Tracks come first and then bare seeds, the best first. Each is accepted unless those accepted before it hold too
/// many of its hits or describe the same helix.
std::vector<Candidate> clean_by_quality(const EventWork& job) {
  const Settings& settings = job.setup.settings;
  Claims claims(job);
  Helices helices(settings.same_track_sigmas, job.setup.form.exhaustive);
  std::vector<Candidate> candidates;
  for (const Track* track : best_tracks_first(job)) {
    if (claims.rule_out(track->seed, track->crossings) || helices.hold(track->fit)) continue;
    claims.add(track->seed, track->crossings);
    helices.add(track->fit);
    candidates.push_back(candidate_of(job, *track));
  }
  const std::span<const Crossing> none;
  for (const std::int32_t index : job.work.best_seeds) {
    const Chain& seed = job.work.objects.seeds[index];
    if (!seed.tight && !settings.triplet_seeds) break;
    if (claims.rule_out(index, none) || helices.hold(seed.fit)) continue;
    claims.add(index, none);
    if (settings.clean_seeds) helices.add(seed.fit);
    candidates.push_back(candidate_of(job, ChainKind::seed, index));
  }
  return candidates;
}

}  // namespace driftline::lst
