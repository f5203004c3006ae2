#pragma once

// Track following: a Kalman filter that takes the best hits in each module on its way, and never branches. It starts at
// the seed and runs outwards; without a seed it first runs inwards from the chain. It assumes nothing of where the
// track began. docs/lst-derivations.md#track-following

#include <utility>

#include "lst/rules/hit.hpp"
#include "lst/rules/hit_search.hpp"
#include "tracking/fit/material_effects.hpp"
#include "tracking/follow/module_search.hpp"

namespace driftline::lst {

/// `ModulesOf` gives a LayerId's modules, as anything with any_near().
template <class ModulesOf>
class TrackFollower {
 public:
  DRIFTLINE_RULE TrackFollower(const EventColumns& event, ModulesOf modules_of)
      : event_(event), errors_(event.cuts.errors), modules_of_(modules_of) {}

  /// Puts the hits into `room`, from the inside out. If the track's module_count is more than that holds, it must be
  /// followed again with more. It is not yet fitted.
  DRIFTLINE_RULE TrackRow follow(ChainKind kind, ChainId id, std::span<HitOnTrack> room) {
    constexpr float reuse_inflation = 4;  // Tuned: on the covariance, which is about to meet the same hits again.
    const ChainParts& chain = event_.chains(kind).parts[id];
    float holes[2 * max_layer];
    trace_ = {.room = room, .holes = holes};
    chain.seed.exists() ? start_at_seed(chain, event_.chains(kind).fits[id]) : start_at_first_hit(chain);
    for (bool inwards = !chain.seed.exists();; inwards = false) {
      const State at_start = state_;
      run(chain, inwards);
      if (!inwards) break;
      state_ = at_start;
      state_.inflate(reuse_inflation);
    }
    TrackRow track{kind, id, chain.seed, trace_.modules, trace_.hits};
    if (trace_.modules == 0 || std::cmp_greater(trace_.modules, room.size())) return track;
    for (int hole = 0; hole < trace_.hole_count; ++hole)
      ++track.holes[(holes[hole] > room.front().path ? 1 : 0) + (holes[hole] > room[trace_.modules - 1].path ? 1 : 0)];
    return track;
  }

 private:
  using State = TrackState<float>;

  static constexpr int most_holes_in_a_row = 2;  // Tuned.
  static constexpr int most_crossings = max_layer + max_chain_length;

  struct LayerCrossing {
    float path;
    LayerId layer;
    MiniDoubletId own;  ///< The chain's, if it has one there.
  };

  struct Trace {
    std::span<HitOnTrack> room;
    float* holes;  ///< By path. A layer gives at most one in each direction.
    int modules;
    int hits;
    int hole_count;
  };

  DRIFTLINE_RULE void start_at_seed(const ChainParts& chain, const Fit<float>& fit) {
    constexpr float reuse_inflation = 4;  // Tuned: the chain's hits are about to be met again.
    constexpr float material_margin = 2;  // Tuned: finding hits wants more room than fitting them.
    SeedState<float> seed = event_.seed_states[chain.seed];
    if (chain.length > 0) {
      // The whole chain knows the curvature far better.
      seed.curvature = fit.curvature;
      seed.curvature_variance = reuse_inflation * fit.curvature_variance;
    }
    state_ = track_state_of(seed, errors_);
    noise_ = process_noise_of(state_, errors_);
    state_.scatter(noise_.kink * material_margin * errors_.pixel_material);
  }

  DRIFTLINE_RULE void start_at_first_hit(const ChainParts& chain) {
    const auto position = [&](int index) { return event_.measurements[chain.mini_doublets[index]].position; };
    state_ = State::near(helix_through(position(0), position(chain.length / 2), position(chain.length - 1)));
    noise_ = process_noise_of(state_, errors_);
    for (int index = chain.length - 1; index >= 0; --index) visit_own(chain.mini_doublets[index]);
  }

  DRIFTLINE_RULE int plan(const ChainParts& chain, LayerCrossing* crossings) const {
    int count = 0;
    const auto add = [&](const LayerCrossing& crossing) {
      insert_by_path(crossings, count++, most_crossings, crossing, &LayerCrossing::layer);
    };
    std::uint64_t own_layers = 0;
    for (int index = 0; index < chain.length; ++index) {
      const MiniDoubletId own = chain.mini_doublets[index];
      const LayerId layer = event_.layer_of[event_.mini_doublets[own].module];
      add({state_.path_past(event_.measurements[own].position), layer, own});
      own_layers |= std::uint64_t{1} << layer.value;
    }
    for (const LayerId layer : event_.layers.rows) {
      if ((own_layers >> layer.value & 1) != 0) continue;
      if (const auto [exists, path] = intersection_with(event_.layers[layer], state_); exists)
        add({path, layer, MiniDoubletId::none()});
    }
    DRIFTLINE_EXPECT(count <= most_crossings);
    return count;
  }

  DRIFTLINE_RULE void run(const ChainParts& chain, bool inwards) {
    LayerCrossing crossings[most_crossings];
    const int count = plan(chain, crossings);
    travelled_ = 0;
    holes_in_a_row_ = 0;
    bool going = true;
    for (int number = 0; number < count; ++number) {
      const auto [path, layer, own] = crossings[inwards ? count - 1 - number : number];
      if (own.exists() ? inwards : !going || (path > 0) == inwards) continue;
      if (own.exists()) {
        visit_own(own);
        note(event_.mini_doublets[own]);
      } else {
        const Intersection now = intersection_with(event_.layers[layer], state_);
        if (!now.exists) continue;
        travel(now.path);
      }
      const bool heads_out = search(layer, own.exists() ? event_.mini_doublets[own].module : ModuleId::none());
      going = own.exists() || (heads_out && holes_in_a_row_ < most_holes_in_a_row);
    }
  }

  /// From somewhere within the layer. False if the track is not fit to be followed.
  DRIFTLINE_RULE bool search(LayerId layer, ModuleId own_module) {
    const ModuleSearch modules(event_.layers[layer], state_, own_module);
    if (!modules.is_possible()) return false;
    bool expected = false;
    bool seen = own_module.exists();
    const auto announce = [&](ModuleId module) { prefetch_hits(event_, module); };
    modules.for_each_module(modules_of_(layer), event_.frames, announce,
                            [&](ModuleId module, const Vector3<float>& entry) {
                              const Vector3<float>& normal = event_.frames[module].normal;
                              travel(state_.path_to_plane(entry, normal));
                              const HitMatch match = HitSearch(event_, module, state_).run();
                              expected = expected || match.expected;
                              if (!match.stub.hits[0].exists() && !match.stub.hits[1].exists()) return;
                              seen = true;
                              note(match.stub);
                              take(measurement_of(event_, match.stub), normal);
                            });
    if (seen) {
      holes_in_a_row_ = 0;
    } else if (expected) {
      DRIFTLINE_EXPECT(trace_.hole_count < 2 * max_layer);
      trace_.holes[trace_.hole_count++] = travelled_;
      ++holes_in_a_row_;
      state_.scatter(noise_.kink * errors_.layer_material);
    }
    return true;
  }

  DRIFTLINE_RULE void note(const Stub& stub) {
    insert_by_path<HitOnTrack, ModuleId>(trace_.room.data(), trace_.modules++, static_cast<int>(trace_.room.size()),
                                         {stub, travelled_}, &HitOnTrack::module);
    trace_.hits += stub.hits[0].exists() && stub.hits[1].exists() ? 2 : 1;
  }

  DRIFTLINE_RULE void visit_own(MiniDoubletId own) {
    const Measurement<float>& measured = event_.measurements[own];
    const Vector3<float> normal = cross(measured.across, measured.along);
    travel(state_.path_to_plane(measured.position, normal));
    take(measured, normal);
  }

  DRIFTLINE_RULE void travel(float path) {
    cross_gap(state_, path, noise_, errors_);
    travelled_ += path;
  }

  DRIFTLINE_RULE void take(const Measurement<float>& measured, const Vector3<float>& normal) {
    Fit<float> unused{};
    update_with(state_, measured, normal, unused);
    state_.apply_correction();
    cross_module(state_, normal, noise_, errors_);
  }

  const EventColumns& event_;
  const ErrorModel& errors_;
  ModulesOf modules_of_;
  State state_{};
  ProcessNoise<float> noise_{};
  float travelled_ = 0;
  int holes_in_a_row_ = 0;
  Trace trace_{};
};

}  // namespace driftline::lst
