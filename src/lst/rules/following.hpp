#pragma once

// Track following: a Kalman filter that takes the best hits in each module on its way, and never branches. It starts at
// the seed and runs outwards. Without a seed it first runs inwards, along the chain and on from it. It assumes nothing
// of where the track began. docs/lst-derivations.md#track-following
//
// Each lane follows a track of its own at its own pace, and takes the next when it is done. No lane reads another, so
// a track is the same in any company. On a GPU there is one lane, and a team behind it.

#include "core/lane_set.hpp"
#include "lst/rules/arrival.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/itinerary.hpp"
#include "tracking/fit/material_effects.hpp"
#include "tracking/follow/module_search.hpp"

namespace driftline::lst {

/// `Work` has the event; chain(place), a Contender; room(place) for its hits, or none to pass it over;
/// modules_of(layer), with list_near(); and store(place, FollowedChain).
template <class L, class Work>
class TrackFollower {
  using F = L::F;
  using Set = L::Set;
  using State = TrackState<F>;
  template <class T>
  using Each = L::template Each<T>;

 public:
  DRIFTLINE_RULE static void follow(const Work& work, Range<Place> chains) {
    // An object that holds an array with a variable index cannot be kept in registers, so these two stay outside.
    Each<Itinerary> itineraries;
    Each<Trace<L>> traces;
    TrackFollower(work, chains, itineraries, traces).run();
  }

 private:
  static constexpr float reuse_inflation = 4;  // Tuned: on a covariance that is about to meet the same hits again.

  DRIFTLINE_RULE TrackFollower(const Work& work, Range<Place> chains, Each<Itinerary>& itineraries,
                               Each<Trace<L>>& traces)
      : work_(work), event_(work.event), waiting_(chains), itineraries_(itineraries), traces_(traces) {}

  DRIFTLINE_RULE void run() {
    constexpr int idle_lanes_worth_a_start = 1 + L::count / 4;  // Tuned.
    for (;;) {
      const Set idle = Set::first(L::count) - moving_;
      if (idle.size() >= idle_lanes_worth_a_start && (waiting_.size() > 0 || (idle & occupied_))) set_out(idle);
      if (!occupied_ && waiting_.size() == 0) return;
      Set seeking = search_.crossed.take_unfinished();
      if (const Set outside = moving_ - in_layer_) seeking = seeking | enter_layers(outside);
      if (seeking) search_.run(seeking, LayerTables{*this});
      const Set crossing = in_layer_ & search_.crossed.lanes_with_more();
      if (crossing) cross_modules(crossing);
      if (const Set through = in_layer_ - search_.crossed.lanes_not_through()) leave_layers(through);
    }
  }

  /// For ModuleSearch.
  struct LayerTables {
    const TrackFollower& of;

    [[nodiscard]] DRIFTLINE_RULE const auto& modules_of(int lane) const {
      return of.work_.modules_of(of.targets_[lane]->layer);
    }
    [[nodiscard]] DRIFTLINE_RULE ModuleId own_module(int lane) const { return of.own_modules_[lane]; }
    [[nodiscard]] DRIFTLINE_RULE const Surface<float>& surface_of(ModuleId module) const {
      return of.event_.frames[module];
    }
    DRIFTLINE_RULE void near(ModuleId module) const { prefetch_frame(of.event_, module); }
    DRIFTLINE_RULE void crossed(ModuleId module) const { prefetch_hits(of.event_, module); }
  };

  /// Gives lanes at the end of their itinerary the next leg of their track, or a new track.
  DRIFTLINE_RULE void set_out(Set idle) {
    const Set at_first_hit = idle & along_chain_;
    const Set turning = (idle & inwards_) - along_chain_;
    finish((idle & occupied_) - inwards_);
    Set seeded;
    Set unseeded;
    for (const int lane : idle - occupied_) {
      if (!take_next_chain(lane)) break;
      (parts_[lane]->seed.exists() ? seeded : unseeded).add(lane);
    }
    occupied_ = occupied_ | seeded | unseeded;
    seeded_ = (seeded_ | seeded) - unseeded;
    along_chain_ = (along_chain_ - at_first_hit) | unseeded;
    inwards_ = (inwards_ - turning) | unseeded;
    if (seeded) start_at_seeds(seeded);
    if (unseeded) start_at_last_hits(unseeded);
    if (at_first_hit) {
      L::assign(at_first_hit, first_state_, state_);
      L::assign(at_first_hit, around_first_, around_);
    }
    if (turning) {
      State state = first_state_;
      state.inflate(reuse_inflation);
      L::assign(turning, state_, state);
      L::assign(turning, around_, around_first_);
    }
    const Set planned = seeded | at_first_hit | turning;
    if (planned) plan(planned);
    L::assign(planned, travelled_, F(0.0F));
    for (const int lane : planned | unseeded) aim(lane);
  }

  DRIFTLINE_RULE bool take_next_chain(int lane) {
    while (waiting_.size() > 0 && work_.room(waiting_.first).empty()) ++waiting_.first;
    if (waiting_.size() == 0) return false;
    places_[lane] = waiting_.first;
    const Contender& own = work_.chain(waiting_.first);
    parts_[lane] = &event_.chains(own.built_as).parts[own.chain];
    fits_[lane] = &event_.chains(own.built_as).fits[own.chain];
    prefetch_mini_doublets(*parts_[lane]);
    traces_[lane].start(work_.room(waiting_.first));
    ++waiting_.first;
    if (waiting_.size() > L::count) prefetch_start_of(work_.chain(waiting_.first + L::count));
    return true;
  }

  DRIFTLINE_RULE void prefetch_start_of(const Contender& later) const {
    prefetch(&event_.chains(later.built_as).parts[later.chain]);
    if (!later.seed.exists()) return;
    prefetch(&event_.seed_states[later.seed]);
    prefetch(&event_.seed_states[later.seed].first_layer);
  }

  DRIFTLINE_RULE void prefetch_mini_doublets(const ChainParts& chain) const {
    for (int index = 0; index < chain.length; ++index) {
      prefetch(&event_.mini_doublets[chain.mini_doublets[index]]);
      prefetch(&event_.measurements[chain.mini_doublets[index]]);
      prefetch(&event_.measurements[chain.mini_doublets[index]].slope_variance);
    }
  }

  DRIFTLINE_RULE void finish(Set lanes) {
    const auto loose_ends = L::template unpack<Helix>(loose_end_);
    for (const int lane : lanes)
      once_for<L>([&] { work_.store(places_[lane], traces_[lane].result(loose_ends[lane])); });
    occupied_ = occupied_ - lanes;
  }

  /// The record at pointer_to(lane) in each of `lanes`, which are not none.
  template <template <class> class Record, class PointerTo>
  DRIFTLINE_RULE static Record<F> gather(Set lanes, PointerTo pointer_to) {
    Each<const Record<float>*> records;
    const int filler = *lanes;
    DRIFTLINE_UNROLL
    for (int lane = 0; lane < L::count; ++lane) records[lane] = pointer_to(lanes.has(lane) ? lane : filler);
    return L::template gather<Record>(records);
  }

  DRIFTLINE_RULE void start_at_seeds(Set lanes) {
    constexpr float first_kink_margin = 2;  // Tuned: on its variance, since the seed may have more layers behind it.
    SeedState<F> seed = gather<SeedState>(lanes, [&](int lane) { return &event_.seed_states[parts_[lane]->seed]; });
    Set with_chain;
    for (const int lane : lanes) with_chain.add(lane, parts_[lane]->length > 0);
    if (with_chain) {
      // The whole chain knows the curvature far better.
      const Fit<F> fit = gather<Fit>(with_chain, [&](int lane) { return fits_[lane]; });
      L::assign(with_chain, seed.curvature, fit.curvature);
      L::assign(with_chain, seed.curvature_variance, reuse_inflation * fit.curvature_variance);
    }
    State state = track_state_of(seed, event_.model.central_field);
    allow_for_material(lanes, state);
    cross_layer(state, seed.surroundings.thickness, {first_kink_margin * effects_.kink, effects_.loss});
    L::assign(lanes, state_, state);
    L::assign(lanes, around_, seed.surroundings);
    L::template assign<Helix<F>>(lanes, loose_end_, state);
  }

  DRIFTLINE_RULE void start_at_last_hits(Set lanes) {
    Vector3<F> positions[3];
    for (int half = 0; half < 3; ++half) {
      positions[half] = gather<Measurement>(lanes, [&](int lane) {
                          return &event_.measurements[parts_[lane]->mini_doublets[half * (parts_[lane]->length / 2)]];
                        }).position;
    }
    const Surroundings<F> last = gather<Surroundings>(lanes, [&](int lane) {
      return &event_.surroundings_of(parts_[lane]->mini_doublets[parts_[lane]->length - 1]);
    });
    const State state = State::near(helix_through(positions[0], positions[1], positions[2]), last.field.axial);
    allow_for_material(lanes, state);
    L::assign(lanes, state_, state);
    L::assign(lanes, around_, last);
    for (const int lane : lanes) {
      itineraries_[lane].clear();
      for (int index = parts_[lane]->length - 1; index >= 0; --index)
        itineraries_[lane].add(crossing_at(parts_[lane]->mini_doublets[index], -to_float(index)));
    }
  }

  DRIFTLINE_RULE void allow_for_material(Set lanes, const State& state) {
    constexpr float tail_margin = 1.3F;  // Tuned: on a kink's variance, since scattering has tails.
    MaterialEffects<F> effects = material_effects_on(state, event_.model);
    effects.kink = tail_margin * effects.kink + kink_variance(F(0.0F), state.secant(), event_.cuts);
    L::assign(lanes, effects_, effects);
  }

  [[nodiscard]] DRIFTLINE_RULE LayerCrossing crossing_at(MiniDoubletId own, float path) const {
    return {path, event_.layer_of[event_.mini_doublets[own].module], own};
  }

  /// The layers ahead, and on the way outwards the chain's own mini-doublets.
  DRIFTLINE_RULE void plan(Set lanes) {
    Each<std::uint64_t> own_layers{};
    Set longer = lanes;
    for (const int lane : lanes) itineraries_[lane].clear();
    for (int index = 0;; ++index) {
      Set left;
      for (const int lane : longer) left.add(lane, index < parts_[lane]->length);
      if (longer = left; !longer) break;
      const auto own_of = [&](int lane) { return &event_.measurements[parts_[lane]->mini_doublets[index]]; };
      const Each<float> paths = L::each(state_.path_past(gather<Measurement>(longer, own_of).position));
      for (const int lane : longer) {
        const LayerCrossing crossing = crossing_at(parts_[lane]->mini_doublets[index], paths[lane]);
        own_layers[lane] |= std::uint64_t{1} << event_.layers[crossing.layer].number;
        if (!inwards_.has(lane)) itineraries_[lane].add(crossing);
      }
    }
    const auto add = [&](int lane, LayerId id, float path) {
      if ((own_layers[lane] >> event_.layers[id].number & 1) == 0)
        itineraries_[lane].add({path, id, MiniDoubletId::none()});
    };
    const Range<LayerId> layers{event_.layers.rows.begin(), event_.layers.rows.end()};
    if constexpr (Team<L>) {
      for_each_passing<L>(
          layers, [&](LayerId id) { return path_ahead_to(id); }, [&](LayerId id, float path) { add(0, id, path); });
    } else {
      for (const LayerId id : layers) {
        const Probed<F> ahead = path_ahead_to(id);
        const Each<float> paths = L::each(ahead.value);
        for (const int lane : L::set_of(ahead.passes) & lanes) add(lane, id, paths[lane]);
      }
    }
  }

  [[nodiscard]] DRIFTLINE_RULE Probed<F> path_ahead_to(LayerId layer) const {
    const auto [exists, path] =
        intersection_with<F>(L::template broadcast<LayerShape>(event_.layers[layer].shape), state_);
    const F ahead = where(L::mask_of(inwards_), -path, path);
    return {exists && ahead > 0.0F, ahead};
  }

  /// At its next layer, if it has one.
  DRIFTLINE_RULE void aim(int lane) {
    targets_[lane] = itineraries_[lane].next();
    moving_.bits &= ~(1U << lane);
    moving_.add(lane, targets_[lane] != nullptr);
  }

  /// Goes to the chain's own mini-doublet or else to the middle of the layer. Returns the lanes that seek modules
  /// there.
  DRIFTLINE_RULE Set enter_layers(Set lanes) {
    const auto layer_of = [&](int lane) -> const Layer& { return event_.layers[targets_[lane]->layer]; };
    const LayerShape<F> shape = gather<LayerShape>(lanes, [&](int lane) { return &layer_of(lane).shape; });
    Set own;
    for (const int lane : lanes) {
      own.add(lane, targets_[lane]->own.exists());
      own_modules_[lane] = ModuleId::none();
    }
    const Set reached = own | (lanes - own ? go_to_middle(lanes - own, shape) : Set{});
    if (own) {
      go_to_own(own);
      const Each<float> paths = L::each(travelled_);
      for (const int lane : own - along_chain_) {
        const Stub& stub = event_.mini_doublets[targets_[lane]->own];
        traces_[lane].add(stub, paths[lane], 0);
        own_modules_[lane] = stub.module;
      }
    }
    const Set searching = reached - along_chain_;
    for (const int lane : lanes - searching) aim(lane);
    if (!searching) return {};
    const Set followed = search_.aim(searching, shape, state_, own);
    in_layer_ = in_layer_ | searching;
    followed_ = (followed_ - searching) | followed;
    has_hits_ = (has_hits_ - searching) | own;
    expected_ = expected_ - searching;
    return followed;
  }

  /// Returns the lanes that still meet their layer.
  DRIFTLINE_RULE Set go_to_middle(Set lanes, const LayerShape<F>& shape) {
    const auto [exists, path] = intersection_with<F>(shape, state_);
    lanes = lanes & L::set_of(exists);
    const F safe_path = where(L::mask_of(lanes), path, F(0.0F));
    const Vector3<F> target = state_.position_after(safe_path);
    const Field<F> there = event_.field.template at<L>(target);
    State state = state_;
    cross_gap(state, around_.field, target, there, around_.gap, effects_, event_.model, AfterPath<F>{safe_path});
    L::assign(lanes, state_, state);
    L::assign(lanes, around_.field, there);
    travelled_ = travelled_ + safe_path;
    return lanes;
  }

  DRIFTLINE_RULE void go_to_own(Set lanes) {
    const Measurement<F> measured =
        gather<Measurement>(lanes, [&](int lane) { return &event_.measurements[targets_[lane]->own]; });
    const Surroundings<F> there =
        gather<Surroundings>(lanes, [&](int lane) { return &event_.surroundings_of(targets_[lane]->own); });
    const Vector3<F> normal = cross(measured.across, measured.along);
    const F gap = where(L::mask_of(inwards_), there.gap, around_.gap);
    State state = state_;
    const F path = cross_gap(state, around_.field, measured.position, there.field, gap, effects_, event_.model,
                             ToPlane<F>{measured.position, normal});
    L::assign(lanes, travelled_, travelled_ + path);
    take(lanes, state, measured, incidence_of(state, measured.across, measured.along, normal), there);
  }

  /// Each tries its next module, and takes the hits there if any are its own.
  DRIFTLINE_RULE void cross_modules(Set lanes)
    requires(!Team<L>)
  {
    const Each<ModuleId> modules = search_.crossed.take_next(lanes);
    const ModuleFrame<F> frame =
        gather<ModuleFrame>(Set::first(L::count), [&](int lane) { return &event_.frames[modules[lane]]; });
    Arrival<F> arrival = arrival_at<L>(event_, lanes, modules, frame, state_);
    const FoundHits found = find_hits(lanes, modules, arrival.prospect);
    if (found.in[0] | found.in[1]) take_found(found, modules, frame, arrival.prospect.path, arrival.at_anchor);
  }

  /// A team tries all its modules at once, and takes the first with hits of its own.
  DRIFTLINE_RULE void cross_modules(Set lanes)
    requires Team<L>
  {
    using Threads = L::Threads;
    typename Threads::template Own<typename Arrival<F>::Prospect> prospects;
    typename Threads::template Own<typename Arrival<F>::AtAnchor> at_anchors;
    search_.crossed.for_each_left([&](int thread, ModuleId module) {
      const Arrival<F> arrival = arrival_at<L>(event_, lanes, {module}, event_.frames[module], state_);
      prospects[thread] = arrival.prospect;
      at_anchors[thread] = arrival.at_anchor;
    });
    while (search_.crossed.lanes_with_more()) {
      const auto [thread, module] = search_.crossed.take_next();
      const auto prospect = Threads::broadcast(prospects, thread);
      if (const FoundHits found = find_hits(lanes, {module}, prospect); found.in[0] | found.in[1]) {
        auto at_anchor = Threads::broadcast(at_anchors, thread);
        take_found(found, {module}, event_.frames[module], prospect.path, at_anchor);
        return;
      }
    }
  }

  struct FoundHits {
    Set in[2];  ///< By sensor.
    Each<float> across;
    Each<float> along;
    Each<float> step;
  };

  DRIFTLINE_RULE FoundHits find_hits(Set lanes, const Each<ModuleId>& modules, const Arrival<F>::Prospect& prospect) {
    expected_ = expected_ | (L::set_of(prospect.is_expected) & lanes);
    const Each<float> paths = L::each(travelled_ + prospect.path);
    FoundHits found{};
    for (const int lane : lanes) {
      const auto [hits, merit] = HitSearch<L>(event_, modules[lane], prospect.predicted, lane).run();
      if (merit == 0) continue;
      const LocalHitId first = hits[0].exists() ? hits[0] : hits[1];
      const LocalHitId last = hits[1].exists() ? hits[1] : hits[0];
      found.in[0].add(lane, hits[0].exists());
      found.in[1].add(lane, hits[1].exists());
      found.across[lane] = event_.across[first];
      found.along[lane] = event_.along[first];
      found.step[lane] = event_.across[last] - event_.across[first];
      const Stub stub{modules[lane],
                      {hits[0].exists() ? event_.input_hit[first] : HitId::none(),
                       hits[1].exists() ? event_.input_hit[last] : HitId::none()}};
      traces_[lane].add(stub, paths[lane], merit);
    }
    return found;
  }

  DRIFTLINE_RULE void take_found(const FoundHits& found, const Each<ModuleId>& modules, const ModuleFrame<F>& frame,
                                 const F& path, Arrival<F>::AtAnchor& at_anchor) {
    const Set taking = found.in[0] | found.in[1];
    has_hits_ = has_hits_ | taking;
    L::assign(taking, travelled_, travelled_ + path);
    take(taking, at_anchor.state,
         measurement_in(frame, L::mask_of(found.in[0]), L::mask_of(found.in[1]), L::load(found.across.data()),
                        L::load(found.along.data()), L::load(found.step.data())),
         at_anchor.incidence, gather<Surroundings>(Set::first(L::count), [&](int lane) {
           return &event_.module_surroundings[modules[lane]];
         }));
  }

  /// `state` is at the measurement's plane, and is spoiled.
  DRIFTLINE_RULE void take(Set lanes, State& state, const Measurement<F>& measured, const Incidence<F>& incidence,
                           const Surroundings<F>& there) {
    update_position(state, measured, incidence);
    update_slope(state, measured, incidence);
    state.apply_correction();
    L::template assign<Helix<F>>(lanes & (seeded_ | inwards_), loose_end_, state);
    cross_material(state, there.thickness * magnitude(incidence.per_depth));
    L::assign(lanes, state_, state);
    L::assign(lanes, around_, there);
  }

  DRIFTLINE_RULE void cross_material(State& state, const F& material) const {
    cross_layer(state, where(L::mask_of(inwards_), -material, material), effects_);
  }

  DRIFTLINE_RULE void leave_layers(Set lanes) {
    const Set holes = (lanes & expected_) - has_hits_;
    if (holes) {
      State state = state_;
      cross_material(state, F(event_.settings.layer_material));
      L::assign(holes, state_, state);
      const Each<float> paths = L::each(travelled_);
      for (const int lane : holes) traces_[lane].add_hole(paths[lane]);
    }
    for (const int lane : lanes) {
      itineraries_[lane].leave_layer(has_hits_.has(lane), holes.has(lane), followed_.has(lane));
      aim(lane);
    }
    in_layer_ = in_layer_ - lanes;
  }

  const Work& work_;
  const EventColumns& event_;
  Range<Place> waiting_;

  Set occupied_;     ///< Has a track,
  Set seeded_;       ///< which has a seed,
  Set inwards_;      ///< runs inwards,
  Set along_chain_;  ///< and is still on its own hits.
  Set moving_;       ///< Is not at the end of its itinerary.
  Set in_layer_;     ///< The rest are of this layer.
  Set has_hits_;
  Set expected_;
  Set followed_;

  State state_{};
  Surroundings<F> around_{};  ///< The material of the last hit, and the field where the track is.
  MaterialEffects<F> effects_{};
  F travelled_{};
  Helix<F> loose_end_{};
  State first_state_{};  ///< At the first hit of a chain without a seed.
  Surroundings<F> around_first_{};
  ModuleSearch<L> search_;

  Each<Place> places_;
  Each<const ChainParts*> parts_;
  Each<const Fit<float>*> fits_;
  Each<const LayerCrossing*> targets_;
  Each<ModuleId> own_modules_;
  Each<Itinerary>& itineraries_;
  Each<Trace<L>>& traces_;
};

}  // namespace driftline::lst
