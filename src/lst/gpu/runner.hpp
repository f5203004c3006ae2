#pragma once

#include "lst/gpu/tables.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/tracks.hpp"
#include "lst/stages/stage.hpp"
#include "tracking/pipeline/gpu/runner.hpp"

namespace driftline::lst::on_gpu {

using nn::on_gpu::FloatNetwork;

template <class Offer>
struct FitAndJudge {
  Offer offer;
  FloatNetwork classifier;
  Column<ChainId, typename Offer::Item> pairs;
  Chains chains;
  Column<ChainId, std::uint8_t> passed;

  DRIFTLINE_RULE void operator()(ChainId id) const {
    const EventColumns& event = offer.event;
    const ChainParts parts = offer.parts_of(pairs[id]);
    const Fit<float> fit = fit_of(event, parts);
    const int degrees = degrees_of_freedom(parts);
    passed[id] = 0;
    if (!fits_well(fit, degrees, event)) return;
    const float score =
        classifier.layers.empty() ? plain_score(fit, degrees) : classifier.evaluate<1>(inputs_of(event, parts, fit))[0];
    const Judgement judgement = judgement_of(event, offer.kind, fit, score);
    passed[id] = judgement.passed ? 1 : 0;
    chains.parts[id] = parts;
    chains.fits[id] = fit;
    chains.grades[id] = judgement.grade;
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

template <class Id, class Work>
struct Evaluate {
  FloatNetwork network;
  Work work;

  DRIFTLINE_RULE void operator()(Id id) const {
    if (work.takes(id)) work.store(id, network.evaluate<Work::outputs>(work.inputs(id)));
  }
};

/// Queues the steps of lst/stages/stage.hpp, with a thread for each object.
class Runner : public GpuRunner {
 public:
  Runner(gpu::Pass& pass, const Tables& tables) : GpuRunner(pass), tables_(tables) {}

  template <class Source, class Offer>
  Chains build_chains(Rows<Source> sources, const Offer& offer) {
    const auto pairs = best<ChainId>(sources, offer);
    const FitAndJudge<Offer> judge{offer, network(classifier_of(offer.kind)), pairs, room_for_chains(*this, pairs.rows),
                                   column<std::uint8_t>(pairs.rows)};
    for_each(pairs.rows, judge);
    return chains_among(*this, judge.chains, collect<PassedChain, ChainId>(pairs.rows, TakePassed{judge.passed}).items);
  }

  void fit(const EventColumns& event, Column<Place, FollowedTrack> tracks) {
    for_each(tracks.rows, FitTrack{event, tracks});
  }

  [[nodiscard]] bool has(NetworkRole role) const { return !network(role).layers.empty(); }

  template <class Id, class Work>
  void evaluate(NetworkRole role, Rows<Id> rows, const Work& work) {
    for_each(rows, Evaluate<Id, Work>{network(role), work});
  }

 private:
  [[nodiscard]] const FloatNetwork& network(NetworkRole role) const {
    return tables_.networks[static_cast<std::size_t>(role)];
  }

  const Tables& tables_;
};

}  // namespace driftline::lst::on_gpu
