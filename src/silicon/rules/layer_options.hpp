#pragma once

// The hits that a track could have in one layer. The best is their leader. Those in other modules that agree with the
// track once it has taken the leader go with it, and all others exclude it.

#include "silicon/rules/itinerary.hpp"
#include "silicon/rules/proposal.hpp"
#include "silicon/rules/traveller.hpp"

namespace driftline::silicon {

/// What is known of a track where it crosses a layer.
template <class F>
struct CrossingContext {
  F layers_inside;  ///< With hits.
  F layers_outside;
  F holes;     ///< Since its last hit.
  F surprise;  ///< The chi-square between what the two sides predict.
  F score;
  F chi2_per_degree;
  F charge_over_pt;
  F cot;
  F is_displaced;
};

template <class L>
class LayerOptions {
 public:
  using F = L::F;
  using Set = L::Set;

  /// For those lanes of `track`, which `smoothed` predicts there from all their other layers.
  template <class Hits>
  DRIFTLINE_RULE LayerOptions(const EventColumns& event, const Hits& all, const Traveller<L>& track,
                              const TrackState<F>& smoothed, const Itinerary<L>& known, Set lanes) {
    const Window<F> window = track.window_of(smoothed, sigmas);
    clearance_ = track.clearance_of(window, sigmas);
    typename L::template Each<float> of_free{};
    typename L::template Each<float> of_all{};
    for (const int lane : lanes) {
      of_free[lane] = event.log_density(track.layers[lane], L::lane_of(window.place, lane));
      of_all[lane] = event.log_density_of_all(track.layers[lane], L::lane_of(window.place, lane));
    }
    log_density_ = L::load(of_free.data());
    const F log_crowd = log_crowd_in(window, track.sheet.shape, L::load(of_all.data()));
    const Window<F> worthwhile = narrowed(window, sigmas, log_crowd, F(least_evidence));
    const auto windows = L::template unpack<Window>(worthwhile);
    const Set searchable = L::set_of(is_sound(worthwhile));
    for (const int lane : lanes) {
      WindowHits<most_hits> found;
      found.count = 0;
      if (searchable.has(lane)) found.template search<L>(event, all, track.layers[lane], windows[lane]);
      list(event, lane, found, known, track.layers[lane]);
    }
    compare_with_leader(track, smoothed, weigh(event, track, smoothed));
  }

  /// Those that surely cross a module.
  [[nodiscard]] DRIFTLINE_RULE Set is_inside() const { return L::set_of(clearance_ > 1.0F); }

  /// A track's own hits are always proposed.
  DRIFTLINE_RULE void propose(const EventColumns& event, const CrossingContext<F>& context, TrackId first, int crossing,
                              ProposalList* lists) const {
    constexpr float plain_rival = -3;  // As good as a hole.
    constexpr float enough_layers = 4;
    const F beside = minimum(minimum(context.layers_inside, context.layers_outside), F(enough_layers));
    for (int rank = 0; rank < ranks_; ++rank) {
      const Option& option = options_[rank];
      const Set worthy = option.lanes & (option.own | L::set_of(option.evidence > least_evidence));
      if (!worthy) continue;
      const Set with_leader = is_with_leader(rank);
      const F rival = where(L::mask_of(with_leader), best_against_, best_with_);
      const F margin = option.evidence - at_least(rival, F(plain_rival));
      const auto features = L::template unpack<OwnHitFeatures>(features_of(rank, rival, context));
      for (const int lane : worthy) {
        ProposalList& own = lists[lane];
        if (!option.own.has(lane) && own.count >= ProposalList::room - HitList::room) {
          gpu::tally(*event.narrowed_windows, 1);
          continue;
        }
        own.proposals[own.count++] = {first + lane,
                                      option.hits[lane],
                                      crossing,
                                      L::lane_of(option.cluster.hit.module, lane),
                                      L::lane_of(option.evidence, lane),
                                      L::lane_of(margin, lane),
                                      L::lane_of(beside, lane),
                                      L::lane_of(context.score, lane),
                                      option.own.has(lane),
                                      with_leader.has(lane),
                                      features[lane]};
      }
    }
  }

 private:
  static constexpr float sigmas = 10;          // Tuned: a field map's faults give long tails.
  static constexpr float least_evidence = -5;  // Tuned.
  static constexpr float no_evidence = -20;
  static constexpr float unpaired = 1000;  ///< As a chi-square.
  static constexpr int most_hits = 12;
  static constexpr int most_options = most_hits + 4;

  /// One hit in each of some lanes.
  struct Option {
    Cluster<F> cluster;
    F chi2;
    F evidence;
    F log_area;
    ShapeResidual<F> shape;
    F paired_chi2;  ///< Given the leader.
    EachHit<L> hits;
    Set lanes;
    Set own;
  };

  DRIFTLINE_RULE void add(int rank, int lane, HitId hit) {
    if (rank == ranks_) {
      options_[rank].hits = {};
      options_[rank].lanes = options_[rank].own = {};
      ++ranks_;
    }
    options_[rank].hits[lane] = hit;
    options_[rank].lanes.add(lane);
  }

  /// The window's hits, and the track's own in this layer.
  DRIFTLINE_RULE void list(const EventColumns& event, int lane, const WindowHits<most_hits>& found,
                           const Itinerary<L>& known, LayerId layer) {
    int count = 0;
    for (const HitId hit : found) {
      prefetch(&event.hits[hit]);
      add(count++, lane, hit);
    }
    const HitList& own = known.lists[lane];
    for (int next = known.done[lane]; next < own.count && event.layer_of(own.ids[next]) == layer; ++next) {
      int rank = 0;
      while (rank < count && !(options_[rank].hits[lane] == own.ids[next])) ++rank;
      if (rank == most_options) return;
      if (rank == count) add(count++, lane, own.ids[next]);
      options_[rank].own.add(lane);
      has_own_.add(lane);
    }
  }

  /// Returns the leader's residual.
  DRIFTLINE_RULE Residual<F> weigh(const EventColumns& event, const Traveller<L>& track,
                                   const TrackState<F>& smoothed) {
    constexpr float most_chi2 = 1.5F * sigmas * sigmas;
    constexpr float most_own_chi2 = 1e6F;  // Margin: NaN fails it.
    constexpr float own_bonus = 2;         // Tuned.
    Residual<F> leading{};
    for (int rank = 0; rank < ranks_; ++rank) {
      Option& option = options_[rank];
      option.cluster = gather_clusters<L>(event, option.hits.data());
      const Residual<F> residual = track.residual_of(smoothed, option.cluster);
      const auto is_own = L::mask_of(option.own);
      option.lanes = option.lanes & L::set_of(residual.chi2 < where(is_own, F(most_own_chi2), F(most_chi2)));
      option.chi2 = residual.chi2;
      option.evidence = residual.evidence(log_density_);
      option.log_area = residual.log_area;
      option.shape = residual.shape;
      const F merit = option.evidence + where(is_own, F(own_bonus), F(0.0F));
      const Set better = option.lanes & L::set_of(merit > best_merit_);
      L::assign(better, best_merit_, merit);
      L::assign(better, leading, residual);
      L::assign(better, leading_module_, option.cluster.hit.module);
      L::assign(better, leading_rank_, F(to_float(rank)));
    }
    return leading;
  }

  DRIFTLINE_RULE void compare_with_leader(const Traveller<L>& track, TrackState<F> led, const Residual<F>& leading) {
    if (ranks_ > 1) update_with(led, leading);
    for (int rank = 0; rank < ranks_; ++rank) {
      Option& option = options_[rank];
      const Set elsewhere =
          option.lanes & L::set_of(leading_rank_ >= 0.0F && option.cluster.hit.module != leading_module_);
      option.paired_chi2 = F(unpaired);
      if (elsewhere)
        L::assign(elsewhere, option.paired_chi2, at_most(track.residual_of(led, option.cluster).chi2, F(unpaired)));
      best_paired_chi2_ = minimum(best_paired_chi2_, option.paired_chi2);
      const Set with_leader = option.lanes & is_with_leader(rank);
      L::assign(with_leader, best_with_, at_least(option.evidence, best_with_));
      L::assign(option.lanes - with_leader, best_against_, at_least(option.evidence, best_against_));
    }
  }

  [[nodiscard]] DRIFTLINE_RULE Set is_with_leader(int rank) const {
    constexpr float most_paired_chi2 = 60;  // Tuned.
    return L::set_of(leading_rank_ == to_float(rank) || options_[rank].paired_chi2 < most_paired_chi2);
  }

  [[nodiscard]] DRIFTLINE_RULE OwnHitFeatures<F> features_of(int rank, const F& rival,
                                                             const CrossingContext<F>& context) const {
    const Option& option = options_[rank];
    const auto leads = leading_rank_ == to_float(rank);
    const F yes(1.0F);
    const F no(0.0F);
    const F hopeless(-8.0F);
    return {{option.evidence,
             softened(option.chi2),
             option.log_area + log_density_,
             softened_with_sign(option.shape.u),
             softened_with_sign(option.shape.v),
             option.shape.length,
             option.shape.is_known,
             where(L::mask_of(option.own), yes, no),
             where(L::mask_of(has_own_), yes, no),
             where(leads, yes, no),
             softened(where(leads, best_paired_chi2_, option.paired_chi2)),
             at_least(rival, hopeless),
             at_least(best_merit_, hopeless),
             minimum(context.layers_inside, F(4.0F)),
             minimum(context.layers_outside, F(4.0F)),
             minimum(context.holes, F(3.0F)),
             at_most(at_least(clearance_, F(-2.0F)), F(2.0F)),
             softened(context.surprise),
             rough_log2(option.cluster.hit.variance_v + option.cluster.hit.variance_u),
             context.score,
             softened(context.chi2_per_degree),
             rough_log2(magnitude(context.charge_over_pt) + 0.1F),
             softened(magnitude(context.cot)),
             context.is_displaced}};
  }

  int ranks_ = 0;
  Set has_own_;
  F clearance_;
  F log_density_;
  F best_merit_ = F(no_evidence);
  F leading_rank_ = F(-1.0F);
  F leading_module_ = F(-1.0F);
  F best_paired_chi2_ = F(unpaired);
  F best_with_ = F(no_evidence);  ///< The most evidence of those that go with the leader,
  F best_against_ = F(no_evidence);
  Option options_[most_options];
};

}  // namespace driftline::silicon
