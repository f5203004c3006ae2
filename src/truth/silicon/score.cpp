#include "driftline/truth/silicon/score.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <numeric>
#include <utility>

#include "driftline/error.hpp"
#include "truth/silicon/kinematics.hpp"
#include "truth/silicon/match.hpp"

namespace driftline::truth {
namespace {

void require_same_hits(const silicon::EventView& hits, const SiliconTruth& truth, std::span<const ScoredTrack> tracks) {
  const std::size_t count = truth.particle_id.size();
  if (hits.x.size() != count || hits.y.size() != count || hits.z.size() != count ||
      (!truth.weight.empty() && truth.weight.size() != count))
    throw InputError("the hits and their truth differ in number");
  for (const ScoredTrack& track : tracks) {
    if (std::ranges::any_of(track.hits, [&](std::uint32_t hit) { return hit >= count; }))
      throw InputError(std::format("a track has a hit beyond the event's {}", count));
  }
}

/// Half of the range that holds the central 68%, which the tails of scattering do not move.
double width_of(std::vector<double> values) {
  constexpr double below_one_sigma = 0.158655;
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const auto outside = static_cast<std::size_t>(below_one_sigma * static_cast<double>(values.size()));
  return (values[values.size() - 1 - outside] - values[outside]) / 2;
}

}  // namespace

std::vector<Setting> describe(SiliconCuts& cuts) {
  return {{cuts.min_hits, {"min_hits", "", 1, 1000, "", "The fewest hits of a particle or a track that counts"}},
          {cuts.max_eta, {"max_eta", "", 0, 100, "", "The largest |eta| of a particle that counts"}},
          {cuts.field, {"field", "", -20, 20, "T", "Along +z, for the pT of a track's circle"}},
          {cuts.beam_x, {"beam_x", "", -100, 100, "mm", "Where the beam line is, in mm"}},
          {cuts.beam_y, {"beam_y", "", -100, 100, "mm", "Where the beam line is, in mm"}}};
}

/// The tracks that have most of their hits from one particle.
struct SiliconScore::Claims {
  std::size_t tracks = 0;
  const ScoredTrack* matching = nullptr;
  bool perfect = false;
};

SiliconScore::SiliconScore(const SiliconCuts& cuts) : cuts_(cuts) {
  for (const Setting& setting : describe(cuts_)) setting.check();
}

void SiliconScore::count_track(double pt, bool is_fake) {
  for (Rates& rates : rates_) {
    rates.tracks += pt > rates.min_pt ? 1 : 0;
    rates.fakes += pt > rates.min_pt && is_fake ? 1 : 0;
  }
}

void SiliconScore::count_particle(const SiliconParticle& particle, const Claims& claim) {
  const double pt = transverse_momentum(particle);
  for (Rates& rates : rates_) {
    if (pt <= rates.min_pt) continue;
    ++rates.wanted;
    rates.found += claim.matching != nullptr ? 1 : 0;
    rates.perfect += claim.perfect ? 1 : 0;
    rates.with_a_track += claim.tracks > 0 ? 1 : 0;
    rates.duplicates += claim.tracks > 0 ? claim.tracks - 1 : 0;
  }
  if (pt <= rates_.back().min_pt || particle.charge == 0 || claim.matching == nullptr) return;
  const std::optional<FittedPerigee>& fit = claim.matching->fit;
  if (!fit) return;
  const auto pulls = pulls_of(*fit, particle, cuts_);
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    if (std::isfinite(pulls[i])) pulls_[i].push_back(pulls[i]);
  }
}

void SiliconScore::add(const silicon::EventView& hits, const SiliconTruth& truth, std::span<const ScoredTrack> tracks) {
  require_same_hits(hits, truth, tracks);
  const Ownership ownership(truth);
  ++events_;
  tracks_ += tracks.size();
  if (const double total = std::accumulate(truth.weight.begin(), truth.weight.end(), 0.0); total > 0) {
    ++weighted_events_;
    scores_ += ownership.matched_weight(tracks) / total;
  }

  std::map<std::uint64_t, Claims> claims;
  for (const ScoredTrack& track : tracks) {
    const Majority majority = ownership.majority_of(track.hits);
    Claims& claim = claims[majority.particle];
    ++claim.tracks;
    if (majority.matched && claim.matching == nullptr) claim.matching = &track;
    claim.perfect |= majority.perfect;
    if (std::ssize(track.hits) >= cuts_.min_hits)
      count_track(circle_pt(hits, track.hits, cuts_), majority.particle == 0);
  }

  for (const SiliconParticle& particle : truth.particles) {
    const bool is_long = particle.id != 0 && std::cmp_greater_equal(ownership.hits_of(particle.id), cuts_.min_hits);
    if (!is_long || !is_eligible(particle, cuts_)) continue;
    count_particle(particle, claims[particle.id]);
  }
}

std::vector<SiliconScore::Figure> SiliconScore::figures() const {
  std::vector<Figure> figures;
  const auto add_mean = [&](std::string name, auto sum, std::size_t count) {
    figures.push_back(
        {std::move(name), count > 0 ? static_cast<double>(sum) / static_cast<double>(count) : NAN, count});
  };
  add_mean("score", scores_, weighted_events_);
  add_mean("tracks", tracks_, events_);
  for (const Rates& rates : rates_) {
    const std::string above = std::format("_above_{}_gev", rates.min_pt);
    add_mean("efficiency" + above, rates.found, rates.wanted);
    add_mean("perfect" + above, rates.perfect, rates.wanted);
    add_mean("duplicate_rate" + above, rates.duplicates, rates.with_a_track);
    add_mean("fake_rate" + above, rates.fakes, rates.tracks);
  }
  for (std::size_t i = 0; i < pulls_.size(); ++i)
    figures.push_back({std::format("pull_width_{}", perigee_names[i]), width_of(pulls_[i]), pulls_[i].size()});
  return figures;
}

}  // namespace driftline::truth
