#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace driftline::lst {

/// The values are CMS's type codes.
enum class CandidateType : std::uint8_t {
  quintuplet = 4,
  seeded_triplet = 5,
  seeded_quintuplet = 7,
  seed = 8,
  quadruplet = 9
};

/// In the order of the output.
inline constexpr std::array candidate_types{CandidateType::seeded_quintuplet, CandidateType::seeded_triplet,
                                            CandidateType::quintuplet, CandidateType::quadruplet, CandidateType::seed};

constexpr std::string_view name_of(CandidateType type) {
  if (type == CandidateType::seeded_quintuplet) return "pT5";
  if (type == CandidateType::seeded_triplet) return "pT3";
  if (type == CandidateType::quadruplet) return "T4";
  return type == CandidateType::quintuplet ? "T5" : "pLS";
}

/// The collections from which candidates come.
enum class ChainKind : std::uint8_t { seeded_quintuplet, seeded_triplet, quintuplet, triplet, seed };

inline constexpr std::array chain_kinds{ChainKind::seeded_quintuplet, ChainKind::seeded_triplet, ChainKind::quintuplet,
                                        ChainKind::triplet, ChainKind::seed};

constexpr std::string_view name_of(ChainKind kind) {
  return std::array{"pT5", "pT3", "T5", "T3", "pLS"}[static_cast<std::size_t>(kind)];
}

/// A candidate's hits in one module.
struct ModuleHits {
  std::uint32_t module;  ///< Module::id.
  int layer;
  std::array<std::int32_t, 2> hits;  ///< Anchor and partner, in the event's hits. Either may be -1.

  friend bool operator==(const ModuleHits&, const ModuleHits&) = default;
};

/// The hits of some ModuleHits, mini-doublets or crossings as one list.
template <class Modules>
std::vector<std::int32_t> hits_in(const Modules& modules) {
  std::vector<std::int32_t> hits;
  for (const auto& module : modules) {
    for (const std::int32_t hit : module.hits) {
      if (hit >= 0) hits.push_back(hit);
    }
  }
  return hits;
}

inline constexpr std::array<std::string_view, 5> covariance_parameters{"qop", "eta", "phi", "d0", "z0"};

struct Candidate {
  CandidateType type;  ///< By its seed and the number of its hits.
  ChainKind built_as;  ///< What it was before it gained hits.
  std::int32_t index;  ///< In that collection.
  /// A pT5's pLS and T5, a pT3's pLS and T3, a T5's two T3s, a T3's two segments, or a pLS itself twice.
  std::array<std::int32_t, 2> constituents;
  std::int32_t seed;                ///< In the event's seeds, or -1.
  std::vector<ModuleHits> modules;  ///< From the inside out.

  float centre_x;
  float centre_y;
  float radius;
  int charge;
  /// The helix at its closest approach to the beam line. d0 has the sign of CMS's dxy, and it and z0
  /// count from the beam spot.
  float pt;
  float eta;
  float phi;
  float d0;
  float z0;
  float pt_error;
  float eta_error;
  float phi_error;
  float d0_error;
  float z0_error;
  float chi2;
  int degrees_of_freedom;  ///< 0 for a pLS, whose helix is its seed's.
  float charge_over_p;     ///< In 1/GeV.
  /// Of covariance_parameters: the lower triangle, row by row.
  std::array<float, 15> covariance;
  float kink_radius;    ///< Where it scattered hard or radiated, or 0. The helix is that before the kink.
  float pt_after_kink;  ///< Or 0.

  friend bool operator==(const Candidate&, const Candidate&) = default;
};

}  // namespace driftline::lst
