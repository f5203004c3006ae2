#pragma once

#include <cstdint>
#include <span>
#include <vector>

// What the reader and the writer of events share.

namespace driftline::io {

inline constexpr const char* event_tree = "trackingNtuple/tree";

/// Values of see_hitType.
inline constexpr std::int32_t pixel_hit_type = 0;
inline constexpr std::int32_t outer_hit_type = 4;

/// One event's part of a vector<vector<int>> branch.
struct IndexLists {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> values;

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] std::span<const std::int32_t> operator[](std::size_t list) const {
    return {values.data() + offsets[list], values.data() + offsets[list + 1]};
  }
  void end_list() { offsets.push_back(static_cast<std::int32_t>(values.size())); }
};

/// Calls `visit(name, member)` for each number of a seed, where `member(seed)` refers to that number.
template <class Visit>
void for_each_seed_branch(Visit visit) {
  visit("see_algo", [](auto& seed) -> auto& { return seed.iteration; });
  visit("see_q", [](auto& seed) -> auto& { return seed.charge; });
  visit("see_px", [](auto& seed) -> auto& { return seed.momentum.x; });
  visit("see_py", [](auto& seed) -> auto& { return seed.momentum.y; });
  visit("see_pz", [](auto& seed) -> auto& { return seed.momentum.z; });
  visit("see_dxy", [](auto& seed) -> auto& { return seed.dxy; });
  visit("see_dz", [](auto& seed) -> auto& { return seed.dz; });
  visit("see_ptErr", [](auto& seed) -> auto& { return seed.pt_error; });
  visit("see_etaErr", [](auto& seed) -> auto& { return seed.eta_error; });
  visit("see_stateTrajGlbX", [](auto& seed) -> auto& { return seed.last_position.x; });
  visit("see_stateTrajGlbY", [](auto& seed) -> auto& { return seed.last_position.y; });
  visit("see_stateTrajGlbZ", [](auto& seed) -> auto& { return seed.last_position.z; });
  visit("see_stateTrajGlbPx", [](auto& seed) -> auto& { return seed.last_momentum.x; });
  visit("see_stateTrajGlbPy", [](auto& seed) -> auto& { return seed.last_momentum.y; });
  visit("see_stateTrajGlbPz", [](auto& seed) -> auto& { return seed.last_momentum.z; });
}

/// The same for a particle, without its vertex.
template <class Visit>
void for_each_particle_branch(Visit visit) {
  visit("sim_pt", [](auto& particle) -> auto& { return particle.pt; });
  visit("sim_eta", [](auto& particle) -> auto& { return particle.eta; });
  visit("sim_phi", [](auto& particle) -> auto& { return particle.phi; });
  visit("sim_q", [](auto& particle) -> auto& { return particle.charge; });
  visit("sim_pdgId", [](auto& particle) -> auto& { return particle.pdg_id; });
  visit("sim_event", [](auto& particle) -> auto& { return particle.collision; });
  visit("sim_bunchCrossing", [](auto& particle) -> auto& { return particle.bunch_crossing; });
}

}  // namespace driftline::io
