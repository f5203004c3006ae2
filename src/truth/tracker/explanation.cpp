#include "driftline/truth/tracker/explanation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

#include "core/index_map.hpp"

namespace driftline::truth {
namespace {

using lst::hits_in;

constexpr float min_pt = 0.9F;

/// The first step that a particle did not get past.
enum Fate : std::uint8_t { hits, mini_doublets, segments, triplets, selection, growth, cleaning, found };
constexpr std::array fate_names{"lost_in_hits",      "lost_in_mini_doublets", "lost_in_segments", "lost_in_triplets",
                                "lost_in_selection", "lost_in_growth",        "lost_in_cleaning", "found"};

/// The first object of a candidate that no single particle made.
enum class Birth : std::uint8_t { seed, mini_doublet, segment, triplet, quintuplet, seed_match, growth, not_fake };
constexpr std::array birth_names{"fake_from_seed",    "fake_from_mini_doublet", "fake_from_segment",
                                 "fake_from_triplet", "fake_from_quintuplet",   "fake_from_seed_match",
                                 "fake_from_growth",  "true_candidates"};

class Inquiry {
 public:
  Inquiry(const LabelledEvent& event, const lst::Result& result)
      : event_(event), truth_(event.truth), result_(result), objects_(result.objects) {}

  [[nodiscard]] std::vector<Fate> fates(const lst::Geometry& geometry) const {
    std::vector<Fate> fates = fates_of_hits(geometry);
    follow_to_triplets(geometry, fates);
    for (const lst::ChainKind kind : lst::chain_kinds) {
      for (const lst::Chain& chain : objects_.of_kind(kind)) {
        if (chain.length > 0 || chain.tight)
          reach(fates, selection, matches_of(truth_, hits_of(doublets_of(chain)), seed_of(chain.seed)));
      }
    }
    for (const lst::Track& track : objects_.tracks) {
      const lst::Chain& chain = objects_.of_kind(track.built_as)[track.index];
      if (chain.length > 0) reach(fates, growth, matches_of(truth_, hits_of(doublets_of(chain)), seed_of(chain.seed)));
      if (track.passed) reach(fates, cleaning, matches_of(truth_, hits_in(track.crossings), seed_of(track.seed)));
    }
    for (const lst::Candidate& candidate : result_.candidates) reach(fates, found, matches(candidate));
    return fates;
  }

  [[nodiscard]] Birth birth_of(const lst::Candidate& candidate) const {
    if (!matches(candidate).empty()) return Birth::not_fake;
    const lst::Chain& chain = objects_.of_kind(candidate.built_as)[candidate.index];
    const auto doublets = doublets_of(chain);
    if (chain.seed >= 0 && matches_of(truth_, {}, seed_of(chain.seed)).empty()) return Birth::seed;
    for (const auto& [length, birth] :
         {std::pair(1U, Birth::mini_doublet), {2U, Birth::segment}, {3U, Birth::triplet}, {5U, Birth::quintuplet}}) {
      for (std::size_t first = 0; first + length <= doublets.size(); first += length < 3 ? 1 : 2) {
        if (matches_of(truth_, hits_of(doublets.subspan(first, length)), nullptr).empty()) return birth;
      }
    }
    return matches_of(truth_, hits_of(doublets), seed_of(chain.seed)).empty() ? Birth::seed_match : Birth::growth;
  }

 private:
  static void reach(std::vector<Fate>& fates, Fate fate, const std::vector<Match>& matches) {
    for (const Match& match : matches) fates[match.particle] = std::max(fates[match.particle], fate);
  }

  /// A triplet needs mini-doublets in three layers, and two segments end to end.
  void follow_to_triplets(const lst::Geometry& geometry, std::vector<Fate>& fates) const {
    std::vector<std::uint64_t> layers(fates.size());
    std::vector<std::vector<std::int32_t>> ends(fates.size());
    for (const lst::MiniDoublet& doublet : objects_.mini_doublets) {
      for (const Match& match : matches_of(truth_, doublet.hits, nullptr)) {
        layers[match.particle] |= std::uint64_t{1} << geometry.modules()[doublet.module].layer;
        if (std::popcount(layers[match.particle]) >= 3) reach(fates, segments, {match});
      }
    }
    for (const bool noting : {true, false}) {
      for (const lst::Segment& segment : objects_.segments) {
        for (const Match& match : matches_of(truth_, hits_of(std::array{segment.inner, segment.outer}), nullptr)) {
          if (noting) ends[match.particle].push_back(segment.outer);
          if (!noting && std::ranges::count(ends[match.particle], segment.inner) > 0) reach(fates, triplets, {match});
        }
      }
    }
  }

  /// A particle gets past the hits if it left some in both sensors of a module in three layers.
  [[nodiscard]] std::vector<Fate> fates_of_hits(const lst::Geometry& geometry) const {
    IndexMap slots(2 * geometry.modules().size());
    for (std::int32_t slot = 0; slot < 2 * std::ssize(geometry.modules()); ++slot)
      slots.add(geometry.modules()[slot / 2].sensors[slot % 2].id, slot);
    std::vector<std::vector<std::int32_t>> touched(truth_.particles.size());
    for (std::size_t hit = 0; hit < truth_.outer_hits.size(); ++hit) {
      for (const std::int32_t particle : truth_.outer_hits[hit])
        touched[particle].push_back(slots.find(event_.event.sensor[hit]));
    }
    std::vector<Fate> fates;
    for (const auto& own : touched) {
      std::uint64_t layers = 0;
      for (const std::int32_t slot : own) {
        if (std::ranges::count(own, slot ^ 1) > 0) layers |= std::uint64_t{1} << geometry.modules()[slot / 2].layer;
      }
      fates.push_back(std::popcount(layers) >= 3 ? mini_doublets : hits);
    }
    return fates;
  }

  static std::span<const std::int32_t> doublets_of(const lst::Chain& chain) {
    return std::span(chain.mini_doublets).first(chain.length);
  }

  [[nodiscard]] std::vector<std::int32_t> hits_of(std::span<const std::int32_t> doublets) const {
    return hits_in(doublets | std::views::transform([&](std::int32_t index) { return objects_.mini_doublets[index]; }));
  }
  [[nodiscard]] const lst::Seed* seed_of(std::int32_t seed) const {
    return seed < 0 ? nullptr : &event_.event.seeds[objects_.input_seeds[seed]];
  }
  [[nodiscard]] std::vector<Match> matches(const lst::Candidate& candidate) const {
    return matches_of(truth_, hits_in(candidate.modules),
                      candidate.seed < 0 ? nullptr : &event_.event.seeds[candidate.seed]);
  }

  const LabelledEvent& event_;
  const LstTruth& truth_;
  const lst::Result& result_;
  const lst::Objects& objects_;
};

void add_shares(std::string_view prefix, std::span<const char* const> names, std::span<const std::size_t> counts,
                std::vector<LstScore::Figure>& figures) {
  const std::size_t total = std::reduce(counts.begin(), counts.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    figures.push_back(
        {std::format("{}{}", prefix, names[i]), static_cast<double>(counts[i]) / static_cast<double>(total), total});
  }
}

}  // namespace

void LstExplanation::add(const lst::Geometry& geometry, const LabelledEvent& event, const lst::Result& result) {
  const Inquiry inquiry(event, result);
  const std::vector<Fate> fates = inquiry.fates(geometry);
  for (std::size_t index = 0; index < fates.size(); ++index) {
    const Particle& particle = event.truth.particles[index];
    const float radius = std::hypot(particle.vertex.x, particle.vertex.y);
    const bool counts = particle.charge != 0 && particle.bunch_crossing == 0 && particle.pt > min_pt &&
                        std::abs(particle.eta) < 2.4F && std::abs(particle.vertex.z) < 30 && radius < 60;
    if (counts) ++fates_[radius < prompt_radius ? 0 : 1][fates[index]];
  }
  for (const lst::Candidate& candidate : result.candidates) {
    if (candidate.pt > min_pt) ++births_[static_cast<std::size_t>(inquiry.birth_of(candidate))];
  }
}

std::vector<LstScore::Figure> LstExplanation::figures() const {
  std::vector<LstScore::Figure> figures;
  add_shares("prompt_", fate_names, fates_[0], figures);
  add_shares("displaced_", fate_names, fates_[1], figures);
  add_shares("", birth_names, births_, figures);
  return figures;
}

}  // namespace driftline::truth
