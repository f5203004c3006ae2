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
      : event_(event), modules_of_(modules_of) {}

  /// Puts the hits into `room`, from the inside out. If the track's module_count is more than that holds, it must be
  /// followed again with more. It is not yet fitted.
  DRIFTLINE_RULE TrackRow follow(ChainKind kind, ChainId id, std::span<HitOnTrack> room) {
    constexpr float reuse_inflation = 4;  // Tuned: on the covariance, which is about to meet the same hits again.
    const ChainParts& chain = event_.chains(kind).parts[id];
    float holes[2 * max_layer];
    trace_ = {.room = room, .holes = holes};
    seeded_ = chain.seed.exists();
    inwards_ = !seeded_;
    seeded_ ? start_at_seed(chain, event_.chains(kind).fits[id]) : start_at_first_hit(chain);
    trace_.loose_end = state_;
    for (;; inwards_ = false) {
      const State at_start = state_;
      const Surroundings<float> around_start = around_;
      run(chain);
      if (!inwards_) break;
      state_ = at_start;
      state_.inflate(reuse_inflation);
      around_ = around_start;
    }
    TrackRow track{.built_as = kind,
                   .chain = id,
                   .seed = chain.seed,
                   .module_count = trace_.modules,
                   .hit_count = trace_.hits,
                   .evidence = trace_.evidence,
                   .loose_end = trace_.loose_end};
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
    float evidence;
    Helix<float> loose_end;
  };

  DRIFTLINE_RULE void start_at_seed(const ChainParts& chain, const Fit<float>& fit) {
    constexpr float reuse_inflation = 4;    // Tuned: the chain's hits are about to be met again.
    constexpr float first_kink_margin = 2;  // Tuned: on its variance, since the seed may have more layers behind it.
    SeedState<float> seed = event_.seed_states[chain.seed];
    if (chain.length > 0) {
      // The whole chain knows the curvature far better.
      seed.curvature = fit.curvature;
      seed.curvature_variance = reuse_inflation * fit.curvature_variance;
    }
    state_ = track_state_of(seed, event_.model.central_field);
    around_ = seed.surroundings;
    allow_for_material();
    cross_layer(state_, around_.thickness, {first_kink_margin * effects_.kink, effects_.loss});
  }

  DRIFTLINE_RULE void allow_for_material() {
    constexpr float tail_margin = 1.3F;  // Tuned: on a kink's variance, since scattering has tails.
    effects_ = material_effects_on(state_, event_.model);
    effects_.kink = tail_margin * effects_.kink + kink_variance(0.0F, state_.secant(), event_.cuts);
  }

  DRIFTLINE_RULE void start_at_first_hit(const ChainParts& chain) {
    const auto position = [&](int index) { return event_.measurements[chain.mini_doublets[index]].position; };
    around_ = event_.surroundings[chain.mini_doublets[chain.length - 1]];
    state_ = State::near(helix_through(position(0), position(chain.length / 2), position(chain.length - 1)),
                         around_.field.axial);
    allow_for_material();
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
      own_layers |= std::uint64_t{1} << event_.layers[layer].number;
    }
    for (const LayerId layer : event_.layers.rows) {
      if ((own_layers >> event_.layers[layer].number & 1) != 0) continue;
      if (const auto [exists, path] = intersection_with(event_.layers[layer], state_); exists)
        add({path, layer, MiniDoubletId::none()});
    }
    DRIFTLINE_EXPECT(count <= most_crossings);
    return count;
  }

  DRIFTLINE_RULE void run(const ChainParts& chain) {
    const bool inwards = inwards_;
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
        cross_gap_of(now.path);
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
                              const float path = state_.path_to_plane(entry, normal);
                              state_.propagate(path);
                              travelled_ += path;
                              const HitMatch match = HitSearch(event_, module, state_).run();
                              expected = expected || match.expected;
                              if (!match.stub.hits[0].exists() && !match.stub.hits[1].exists()) return;
                              seen = true;
                              note(match.stub);
                              trace_.evidence += match.merit;
                              take(measurement_of(event_, match.stub), normal, event_.module_surroundings[module]);
                            });
    if (seen) {
      holes_in_a_row_ = 0;
    } else if (expected) {
      DRIFTLINE_EXPECT(trace_.hole_count < 2 * max_layer);
      trace_.holes[trace_.hole_count++] = travelled_;
      ++holes_in_a_row_;
      cross_module(event_.settings.layer_material);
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
    const Surroundings<float>& there = event_.surroundings[own];
    travelled_ += cross_gap(state_, around_.field, measured.position, there.field, inwards_ ? there.gap : around_.gap,
                            effects_, event_.model, ToPlane<float>{measured.position, normal});
    take(measured, normal, there);
  }

  DRIFTLINE_RULE void cross_gap_of(float path) {
    const Vector3<float> target = state_.position_after(path);
    const Field<float> there = event_.field.at(target);
    travelled_ += cross_gap(state_, around_.field, target, there, around_.gap, effects_, event_.model, AfterPath{path});
    around_.field = there;
  }

  DRIFTLINE_RULE void cross_module(float material) { cross_layer(state_, inwards_ ? -material : material, effects_); }

  DRIFTLINE_RULE void take(const Measurement<float>& measured, const Vector3<float>& normal,
                           const Surroundings<float>& there) {
    const Incidence<float> incidence = incidence_of(state_, measured.across, measured.along, normal);
    update_position(state_, measured, incidence);
    update_slope(state_, measured, incidence);
    state_.apply_correction();
    if (seeded_ || inwards_) trace_.loose_end = state_;
    cross_module(there.thickness * magnitude(incidence.per_depth));
    around_ = there;
  }

  const EventColumns& event_;
  ModulesOf modules_of_;
  bool seeded_ = false;
  bool inwards_ = false;
  State state_{};
  Surroundings<float> around_{};  ///< The material of the last hit, and the field where the track is.
  MaterialEffects<float> effects_{};
  float travelled_ = 0;
  int holes_in_a_row_ = 0;
  Trace trace_{};
};

}  // namespace driftline::lst
