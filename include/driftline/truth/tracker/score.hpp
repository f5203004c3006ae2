#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/truth/tracker/particles.hpp"

namespace driftline::truth {

/// In cm. A particle born within this of the beam line is prompt.
inline constexpr float prompt_radius = 2.5F;

struct Match {
  std::int32_t particle;
  int true_hits;

  friend bool operator==(const Match&, const Match&) = default;
};

/// The particles that made more than 75% of the distinct hits, those of the seed (which may be null) included.
/// The one with the most hits comes first, then the lowest index. A hit that the truth lacks belongs to no particle.
std::vector<Match> matches_of(const LstTruth& truth, std::span<const std::int32_t> outer_hits, const lst::Seed* seed);

struct ScoredCandidate {
  std::string type;                ///< pT5, pT3, T5, T4 or pLS.
  std::int32_t seed;               ///< In the event's seeds, or -1.
  std::vector<std::int32_t> hits;  ///< In the event's outer hits.
  double pt;
  double eta;
  double phi;
  /// For one whose seed and hits are not known, as in LST's ntuple: the particles that it is said to match.
  std::optional<std::vector<std::int32_t>> particles;
};

/// A particle, and the best that the candidates made of it.
struct ParticleOutcome {
  bool in_acceptance = false;  ///< It passes the cuts that all efficiencies share, but for that on pT.
  bool wanted = false;         ///< It passes that too.
  bool hard = false;
  bool central = false;
  float pt = 0;
  float eta = 0;
  float radius = 0;
  int candidates = 0;
  int hits = 0;
  int true_hits = 0;
  bool with_outer_hits = false;
  bool close = false;

  [[nodiscard]] bool prompt() const { return radius < prompt_radius; }
  [[nodiscard]] bool found() const { return candidates > 0; }
};

/// A candidate that breaks the rules of its type matches nothing and is a fake whatever its pT.
struct CandidateOutcome {
  std::string_view type;  ///< Borrowed from the candidate.
  bool valid;
  bool in_acceptance;  ///< It passes the cuts of the rates, but for that on pT.
  bool counted;        ///< It passes that too.
  bool central;
  std::vector<Match> matches;
  bool duplicate = false;

  [[nodiscard]] bool fake() const { return matches.empty(); }
};

/// In the order of the event's particles and of the candidates.
struct EventOutcomes {
  std::vector<ParticleOutcome> particles;
  std::vector<CandidateOutcome> candidates;
};

EventOutcomes judge_event(const LabelledEvent& event, std::span<const ScoredCandidate> candidates);

/// Efficiencies, fake rates and duplicate rates by LST's definitions, summed over events.
class LstScore {
 public:
  struct Figure {
    std::string name;
    double value;  ///< A mean over `count` particles, candidates or events; NaN if there are none.
    std::size_t count;
  };

  LstScore();

  void add(const LabelledEvent& event, std::span<const ScoredCandidate> candidates);

  /// Always the same names in the same order.
  [[nodiscard]] std::vector<Figure> figures() const;

 private:
  std::vector<Figure> sums_;
};

}  // namespace driftline::truth
