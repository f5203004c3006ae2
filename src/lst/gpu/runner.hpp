#pragma once

#include "lst/gpu/evaluate.hpp"
#include "lst/gpu/tables.hpp"
#include "lst/rules/features.hpp"
#include "lst/stages/following.hpp"
#include "tracking/pipeline/gpu/runner.hpp"

namespace driftline::lst::on_gpu {

template <class Offer>
struct FitChain {
  Offer offer;
  Column<ChainId, typename Offer::Item> pairs;
  Chains chains;
  Column<ChainId, std::uint8_t> passed;

  DRIFTLINE_RULE void operator()(ChainId id) const {
    const ChainParts parts = chains.parts[id] = offer.parts_of(pairs[id]);
    const Fit<float> fit = chains.fits[id] = fit_of(offer.event, parts);
    passed[id] = fits_well(fit, degrees_of_freedom(parts), offer.event) ? 1 : 0;
  }
};

struct ScoreChains {
  static constexpr std::size_t outputs = 1;

  EventColumns event;
  ChainKind kind;
  Chains chains;
  Column<ChainId, std::uint8_t> passed;

  [[nodiscard]] DRIFTLINE_RULE bool takes(ChainId id) const { return passed[id] != 0; }
  [[nodiscard]] DRIFTLINE_RULE ClassifierInputs inputs(ChainId id) const {
    return inputs_of(event, chains.parts[id], chains.fits[id]);
  }
  DRIFTLINE_RULE void store(ChainId id, const std::array<float, 1>& score) const {
    const Judgement judgement = judgement_of(event, kind, chains.fits[id], score[0]);
    passed[id] = judgement.passed ? 1 : 0;
    chains.grades[id] = judgement.grade;
  }
  /// Without a network.
  DRIFTLINE_RULE void operator()(ChainId id) const {
    if (takes(id)) store(id, {plain_score(chains.fits[id], degrees_of_freedom(chains.parts[id]))});
  }
};

struct PassedChain {
  ChainId to;
};

struct TakePassed {
  Column<ChainId, std::uint8_t> passed;

  DRIFTLINE_RULE void operator()(ChainId id, gpu::Sink<PassedChain>& sink) const {
    if (passed[id] != 0) sink.add({id});
  }
};

struct FitTrack {
  EventColumns event;
  Column<Place, FollowedTrack> tracks;

  DRIFTLINE_RULE void operator()(Place id) const { fit_one(event, tracks[id]); }
};

struct FollowByWarp {
  FollowChains work;

  DRIFTLINE_RULE void operator()(int chain) const {
    TrackFollower<gpu::WholeWarp, FollowChains>::follow(work, {{chain}, {chain + 1}});
  }
};

/// Queues the steps of lst/stages/stage.hpp.
class Runner : public GpuRunner {
 public:
  /// The slowest track sets the time of a launch, and it must not be the one that is followed twice.
  static constexpr int usual_modules_on_track = 24;

  Runner(gpu::Pass& pass, const Tables& tables) : GpuRunner(pass), tables_(tables) {}

  using GpuRunner::for_each;
  void for_each(Rows<Place> rows, const FollowChains& work) {
    pass().for_each_by_warp(count_of(rows), FollowByWarp{work});
  }

  template <class Source, class Offer>
  Chains build_chains(Rows<Source> sources, const Offer& offer) {
    const auto pairs = best<ChainId>(sources, offer);
    const Chains chains = room_for_chains(*this, pairs.rows);
    const auto passed = column<std::uint8_t>(pairs.rows);
    for_each(pairs.rows, FitChain<Offer>{offer, pairs, chains, passed});
    score(*this, classifier_of(offer.kind), pairs.rows, ScoreChains{offer.event, offer.kind, chains, passed});
    return chains_among(*this, chains, collect<PassedChain, ChainId>(pairs.rows, TakePassed{passed}).items);
  }

  void fit(const EventColumns& event, Column<Place, FollowedTrack> tracks) {
    for_each(tracks.rows, FitTrack{event, tracks});
  }

  [[nodiscard]] bool has(NetworkRole role) const { return !network(role).layers.empty(); }

  template <class Id, class Work>
  void evaluate(NetworkRole role, Rows<Id> rows, const Work& work) {
    gpu::for_each_block(pass().queue, gpu::blocks_for(count_of(rows), network(role).samples()),
                        Evaluate<Id, Work>{network(role), work, rows, pass().status});
  }

 private:
  [[nodiscard]] const FloatNetwork& network(NetworkRole role) const {
    return tables_.networks[static_cast<std::size_t>(role)];
  }

  const Tables& tables_;
};

}  // namespace driftline::lst::on_gpu
