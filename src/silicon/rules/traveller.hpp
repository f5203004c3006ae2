#pragma once

// A track state in each lane, on its way through the layers. Lanes that a step does not name may be spoilt by it,
// except where it says that it keeps them.

#include "silicon/rules/residual.hpp"
#include "tracking/follow/next_layer.hpp"

namespace driftline::silicon {

inline constexpr float outwards = 1;
inline constexpr float inwards = -1;

/// Margin: by this much a filter doubts the variances that it starts from, so that it owes them next to nothing.
inline constexpr float fresh_doubt = 400;
/// Margin: more than any track crosses.
inline constexpr int most_layers = 32;

template <class L>
class Traveller {
 public:
  using F = L::F;
  using Set = L::Set;
  using T = TrackState<F>;

  T state;
  F roughness;
  L::template Each<LayerId> layers{};  ///< Where each is.
  Sheet<F> sheet;

  DRIFTLINE_RULE Traveller(const EventColumns& event, float sense) : event_(event), sense_(sense) {}

  /// With the start's variances times `doubt`, and no correlations.
  DRIFTLINE_RULE void start_at(const Start<F>& start, float doubt) {
    field_ = field_at(start.helix.position);
    state = T(start.helix, field_.axial);
    state.add_to_qop(start.charge_over_p - state.charge_over_p());
    DRIFTLINE_UNROLL
    for (int i = 0; i < T::parameter_count; ++i) state.covariance(i, i) = start.variances[i] * doubt;
    roughness = start.roughness;
    here_ = F(tracking::no_layer);
    gap_ = F(0.0F);
  }

  [[nodiscard]] DRIFTLINE_RULE Start<F> as_start() const {
    Start<F> start{state, state.charge_over_p(), {}, roughness};
    DRIFTLINE_UNROLL
    for (int i = 0; i < T::parameter_count; ++i) start.variances[i] = magnitude(state.covariance(i, i));
    return start;
  }

  /// Takes on those lanes of another, but for the layer where they are.
  DRIFTLINE_RULE void assign(Set lanes, const Traveller& other) {
    L::assign(lanes, state, other.state);
    L::assign(lanes, field_, other.field_);
    L::assign(lanes, roughness, other.roughness);
    L::assign(lanes, gap_, other.gap_);
  }

  /// From now on material acts as it does on that track. A fresh filter's first estimates are far worse than its start.
  DRIFTLINE_RULE void hold_momentum_of(const T& track) {
    held_ = tracking::material_effects_on(track, event_.environment.model);
    is_held_ = true;
  }

  /// Spreads that many radiation lengths over the next step.
  DRIFTLINE_RULE void expect_material(const F& material) { gap_ = material; }

  /// To abreast of `target`.
  DRIFTLINE_RULE void move_to(const Vector3<F>& target) {
    constexpr float least_path = 0.01F;  // Margin.
    const Environment& around = event_.environment;
    const tracking::Field<F> there = field_at(target);
    const F density = gap_ / (least_path + transverse(target - state.position));
    const F path = tracking::cross_gap(state, field_, target, there, density, effects(), around.model,
                                       tracking::PastPoint<F>{target});
    // What the map lacks may point any way, and turns the track as a gap's material would.
    const F stray = around.field_error * state.curvature * state.secant() * path;
    tracking::leave_gap(state, path, 1.0F / (least_path + magnitude(path)), {squared(stray), F(0.0F)});
    field_ = there;
    gap_ = F(0.0F);
    state.bend_in(there.axial);
  }

  /// To its closest approach to the beam line.
  DRIFTLINE_RULE void move_to_beam() {
    const Vector3<float>& beam = event_.environment.beam;
    move_to({F(beam.x), F(beam.y), state.position.z - state.forwards(state.position) * state.direction.z});
  }

  /// To abreast of `target`, which is on one of those layers.
  DRIFTLINE_RULE void move_to(const Vector3<F>& target, const F& layer) {
    constexpr float most_inclined = 6;  // Margin: a track that grazes a cylinder does not stay in it.
    move_to(target);
    here_ = layer;
    const auto numbers = L::each(layer);
    for (int lane = 0; lane < L::count; ++lane) layers[lane] = {maximum(truncate_to_int(numbers[lane]), 0)};
    sheet = gather_sheets<L>(event_, layers.data());
    const F per_depth =
        where(sheet.shape.side == 0.0F,
              at_most(transverse(state.position) / magnitude(state.forwards(state.position)), F(most_inclined)),
              at_most(1.0F / magnitude(state.direction.z), F(most_inclined)));
    material_ = sheet.material * per_depth;
    kink_ = effects().kink * material_;
  }

  struct Step {
    Set arrived;  ///< At any layer,
    Set at_goal;  ///< and at that of their goal.
  };

  /// To the next layer. Those that are `bound` for a hit go no further than that, and always get there. If they go
  /// `directly`, they pass over any layers on the way.
  DRIFTLINE_RULE Step step(Set lanes, Set bound, const HitId* goals, bool directly = false) {
    constexpr float anywhere = 1e4F;
    Vector3<F> goal = state.position;
    F goal_layer(tracking::no_layer);
    F reach = where(L::mask_of(lanes), F(anywhere), F(0.0F));
    if (bound) {
      typename L::template Each<const Hit<float>*> hits;
      typename L::template Each<float> numbers;
      for (int lane = 0; lane < L::count; ++lane) {
        hits[lane] = &event_.hits[goals[lane]];
        numbers[lane] = bound.has(lane) ? to_float(event_.layer_of(goals[lane]).value) : tracking::no_layer;
      }
      goal = L::template gather<Hit>(hits).position;
      goal_layer = L::load(numbers.data());
      reach = where(L::mask_of(bound), state.path_past(goal) * sense_, reach);
    }
    tracking::NextLayer<F> next{F(tracking::no_layer), reach};
    if (!directly)
      next =
          tracking::next_layer<L, decltype(event_.sheets), F>(event_.sheets, state, sense_, here_, goal_layer, reach);
    const Set on_the_way = lanes & L::set_of(next.layer >= 0.0F);
    L::assign(on_the_way, goal, state.position_after(next.distance * sense_));
    L::assign(on_the_way, goal_layer, next.layer);
    if (on_the_way | bound) move_to(goal, goal_layer);
    return {on_the_way | bound, bound - on_the_way};
  }

  [[nodiscard]] DRIFTLINE_RULE Window<F> window_of(const T& track, float sigmas) const {
    return window_around<F>(track, sheet, spread_after(track, F(0.0F)), sigmas, F(0.0F));
  }

  /// How far a window of that many `sigmas` is within the layer's ends. Above 1 the track surely crosses a module.
  [[nodiscard]] DRIFTLINE_RULE F clearance_of(const Window<F>& window, float sigmas) const {
    constexpr float sure_sigmas = 2;
    return minimum(window.place - sheet.shape.low, sheet.shape.high - window.place) /
           (window.half_place * (sure_sigmas / sigmas) + magnitude(window.place_per_depth) * sheet.shape.thickness);
  }

  /// Those that have not passed by the layer's end.
  [[nodiscard]] DRIFTLINE_RULE Set is_in_material() const {
    const F place = where(sheet.shape.side == 0.0F, state.position.z, transverse(state.position));
    return L::set_of(place > sheet.shape.low && place < sheet.shape.high);
  }
  [[nodiscard]] DRIFTLINE_RULE const F& layer() const { return here_; }

  [[nodiscard]] DRIFTLINE_RULE Residual<F> residual_of(const T& track, const Cluster<F>& cluster) const {
    constexpr float overlap_kink = 2;  // Tuned: each of two modules that overlap has the material of a whole layer.
    return silicon::residual_of(track, cluster, kink_ * overlap_kink);
  }

  /// Keeps the other lanes. A hit that is far off is taken for the sign of a kink, so that the track follows it.
  DRIFTLINE_RULE void take(Set lanes, const Residual<F>& residual) {
    constexpr float kink_chi2 = 16;  // Tuned.
    T updated = state;
    updated.inflate_each(at_least(residual.chi2 * (1 / kink_chi2), F(1.0F)));
    update_with(updated, residual);
    L::assign(lanes, state, updated);
  }

  /// Slow protons and kaons scatter more than pions, and the hits so far say by how much.
  DRIFTLINE_RULE void learn_roughness(Set lanes, const F& chi2) {
    constexpr float learning_rate = 0.25F;   // Tuned.
    constexpr float smoothest = 0.7F;        // Tuned.
    constexpr float roughest = 6;            // Tuned.
    constexpr float most_telling_chi2 = 12;  // Margin: beyond it a hit is rather a stranger.
    const F learnt = roughness * (1 - learning_rate + learning_rate * 0.5F * at_most(chi2, F(most_telling_chi2)));
    L::assign(lanes, roughness, at_most(at_least(learnt, F(smoothest)), F(roughest)));
  }

  /// Those lanes of `track` cross the layer's material.
  DRIFTLINE_RULE void scatter(Set lanes, T& track) const {
    tracking::cross_layer(track, where(L::mask_of(lanes), material_ * sense_, F(0.0F)), effects());
  }

 private:
  [[nodiscard]] DRIFTLINE_RULE tracking::Field<F> field_at(const Vector3<F>& position) const {
    return event_.environment.field.template at<L, F>(position);
  }
  [[nodiscard]] DRIFTLINE_RULE tracking::MaterialEffects<F> effects() const {
    tracking::MaterialEffects<F> own =
        is_held_ ? held_ : tracking::material_effects_on(state, event_.environment.model);
    own.kink = own.kink * roughness;
    return own;
  }

  const EventColumns& event_;
  float sense_;
  tracking::Field<F> field_;
  F here_;
  F gap_;       ///< The material of the next step,
  F material_;  ///< and of this layer, as cross_layer() takes it.
  F kink_;
  tracking::MaterialEffects<F> held_;
  bool is_held_ = false;
};

}  // namespace driftline::silicon
