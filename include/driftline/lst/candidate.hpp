#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace driftline::lst {

/// The values are CMS's type codes.
enum class CandidateType : std::uint8_t { quintuplet = 4, seeded_triplet = 5, seeded_quintuplet = 7, seed = 8 };

/// pT5, pT3, T5 or pLS.
constexpr std::string_view name_of(CandidateType type) {
  if (type == CandidateType::seeded_quintuplet) return "pT5";
  if (type == CandidateType::seeded_triplet) return "pT3";
  return type == CandidateType::quintuplet ? "T5" : "pLS";
}

/// In the order of the output.
inline constexpr std::array candidate_types{CandidateType::seeded_quintuplet, CandidateType::seeded_triplet,
                                            CandidateType::quintuplet, CandidateType::seed};

inline constexpr int max_candidate_layers = 5;

struct Candidate {
  CandidateType type;
  std::int32_t index;  ///< In the collection of its type.
  /// A pT5's pLS and T5, a pT3's pLS and T3, a T5's two T3s, or a pLS itself twice.
  std::array<std::int32_t, 2> constituents;
  std::int32_t seed;  ///< In the event's seeds, or -1.
  int layer_count;    ///< How many of the following are filled, from the inside out.
  std::array<std::uint8_t, max_candidate_layers> layers;
  std::array<std::uint32_t, max_candidate_layers> modules;             ///< Module::id.
  std::array<std::array<std::int32_t, 2>, max_candidate_layers> hits;  ///< Anchor and partner, in the event's hits.
  float centre_x;
  float centre_y;
  float radius;
  float pt;
  float eta;
  float phi;  ///< At the closest approach to the beam line.
  int charge;

  friend bool operator==(const Candidate&, const Candidate&) = default;
};

}  // namespace driftline::lst
