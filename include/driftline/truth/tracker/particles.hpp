#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/lst/event.hpp"

namespace driftline::truth {

/// At its birth.
struct Particle {
  float pt;
  float eta;
  float phi;
  int charge;
  int pdg_id;
  int collision;  ///< 0 is the hard scatter.
  int bunch_crossing;
  lst::Vector3<float> vertex;
};

inline lst::Vector3<float> momentum_of(const Particle& particle) {
  return {particle.pt * std::cos(particle.phi), particle.pt * std::sin(particle.phi),
          particle.pt * std::sinh(particle.eta)};
}

/// The particles behind each hit: several if it is merged, none if it has no truth.
struct HitParticles {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> particles;

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] std::span<const std::int32_t> operator[](std::size_t hit) const {
    return {particles.data() + offsets[hit], particles.data() + offsets[hit + 1]};
  }
};

struct LstTruth {
  std::vector<Particle> particles;
  HitParticles outer_hits;
  HitParticles pixel_hits;
  /// Each particle's closest approach to the beam line, or empty.
  std::vector<float> dxy;
  std::vector<float> dz;
};

struct LabelledEvent {
  lst::Event event;
  LstTruth truth;
};

}  // namespace driftline::truth
