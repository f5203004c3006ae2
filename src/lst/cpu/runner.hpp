#pragma once

#include "lst/cpu/fit_and_select.hpp"
#include "lst/cpu/vector_forms.hpp"
#include "tracking/pipeline/cpu/runner.hpp"

namespace driftline::lst::cpu {

/// Takes the steps of lst/stages/stage.hpp on the processor, in a vector form where there is one.
class Runner : public CpuRunner {
 public:
  Runner(CpuMemory& memory, const SharedThreads& threads, const Tools& tools)
      : CpuRunner(memory, threads), tools_(tools) {}

  using CpuRunner::accumulate;
  void accumulate(Rows<LocalHitId> rows, const LocateHits& work) {
    locate_hits(work, {rows.begin(), rows.end()});
    end_if_refused();
  }

  using CpuRunner::for_each;
  void for_each(Rows<HitId> rows, const FindSensors& work) {
    for_each_part(rows, [&](Range<HitId> part) { find_sensors(work, part); });
  }
  void for_each(Rows<MiniDoubletId> rows, const PrepareLinking& work) {
    for_each_part(rows, [&](Range<MiniDoubletId> part) { tools_.kernels.prepare_linking(work, part); });
  }

  template <class Id, class Source, class Offer>
  Column<Id, typename Offer::Item> best(Rows<Source> sources, const Offer& offer) {
    return best_by<Id>(sources, offer, [&](Range<Source> part, BestOnCpu<Offer>& kept) {
      offer_each(tools_.kernels, offer, part, kept);
    });
  }

  /// A part at a time, so that the chains which fail never reach the memory.
  template <class Source, class Offer>
  Chains build_chains(Rows<Source> sources, const Offer& offer) {
    constexpr std::size_t sources_per_part = 4096;
    auto& chains = list<ChainParts, ChainLists>();
    threads().collect(sources.bound, sources_per_part, chains,
                      [&](std::size_t first, std::size_t end, ChainLists& found) {
                        std::vector<typename Offer::Item> pairs;
                        BestOnCpu<Offer> kept(offer, pairs);
                        offer_each(tools_.kernels, offer, Range<Source>{Source::at(first), Source::at(end)}, kept);
                        FitAndSelect selection(tools_, offer.event, offer.kind, found);
                        for (const auto& pair : pairs) selection.add(offer.parts_of(pair));
                        selection.flush();
                      });
    return chains.columns();
  }

  void fit(const EventColumns& event, Column<Place, FollowedTrack> tracks) {
    for_each_part(tracks.rows, [&](Range<Place> part) { fit_tracks(tools_, event, tracks[part]); });
  }

  [[nodiscard]] bool has(NetworkRole role) const { return tools_.models.has(role); }

  template <class Id, class Work>
  void evaluate(NetworkRole role, Rows<Id> rows, const Work& work) {
    for_each_part(rows, [&](Range<Id> part) {
      std::vector<Id> taken;
      for (const Id id : part) {
        if (work.takes(id)) taken.push_back(id);
      }
      NetworkBatch batch;
      batch.evaluate(tools_, role, taken.size(), [&](std::size_t sample) { return work.inputs(taken[sample]); });
      for (std::size_t sample = 0; sample < taken.size(); ++sample) {
        std::array<float, Work::outputs> outputs;
        for (std::size_t index = 0; index < outputs.size(); ++index) outputs[index] = batch.output(sample, index);
        work.store(taken[sample], outputs);
      }
    });
  }

 private:
  const Tools& tools_;
};

}  // namespace driftline::lst::cpu
