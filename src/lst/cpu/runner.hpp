#pragma once

#include "lst/cpu/fit_tracks.hpp"
#include "lst/cpu/vector_forms.hpp"
#include "tracking/pipeline/cpu/runner.hpp"

namespace driftline::lst::cpu {

/// Takes the steps of lst/stages/stage.hpp on the processor, in a vector form where there is one.
class Runner : public CpuRunner {
 public:
  static constexpr int usual_modules_on_track = 16;

  Runner(CpuMemory& memory, const SharedThreads& threads, const Tools& tools)
      : CpuRunner(memory, threads), tools_(tools) {}

  /// The whole of GroupHits, a run of hits at a time. Most files have all of a sensor's hits together.
  void group_by_runs(EventColumns& event) {
    const Rows<HitId> hits = event.x.rows;
    std::int32_t* const firsts = column<std::int32_t>(hits).data;
    const std::size_t count = tools_.kernels.find_runs(event.sensor_ids.all(), firsts);
    firsts[count] = hits.bound;
    const std::span<HitRun> runs = column<HitRun>(Rows<Place>{static_cast<int>(count)}).all();
    // As in group(), a sensor's counter is the start of the next.
    const auto starts = zeros<std::uint32_t>(Rows<SensorId>{2 * event.frames.rows.bound + 2});
    for (std::size_t index = 0; index < count; ++index) {
      const Range<HitId> own{{firsts[index]}, {firsts[index + 1]}};
      runs[index] = {{event.sensors.find(event.sensor_ids[own.first])}, own};
      if (!runs[index].sensor.exists()) throw Refused();
      std::uint32_t& in_sensor = starts[runs[index].sensor + 2];
      in_sensor += own.size();
      if (std::cmp_greater(in_sensor, max_hits_per_sensor)) throw Refused();
    }
    std::partial_sum(starts.data, starts.data + starts.rows.bound, starts.data);
    for (HitRun& run : runs) {
      run.place = LocalHitId::at(starts[run.sensor + 1]);
      starts[run.sensor + 1] += run.hits.size();
    }
    event.hits_in = {starts.read_only()};
    event.sensor_of = column<SensorId>(hits);
    event.input_hit = column<HitId>(hits.as<LocalHitId>());
    event.across = column<float>(event.input_hit.rows);
    event.along = column<float>(event.input_hit.rows);
    tools_.kernels.locate_runs({event, refusal()}, runs);
    end_if_refused();
  }

  using CpuRunner::for_each;
  void for_each(Rows<InputSeedId> rows, const OutlineSeeds& work) {
    for_each_part(rows, [&](Range<InputSeedId> part) { tools_.kernels.outline_seeds(work, part); });
  }
  void for_each(Rows<Place> rows, const DescribeSeeds& work) {
    for_each_part(rows, [&](Range<Place> part) { tools_.kernels.describe_seeds(work, part); });
  }
  void for_each(Rows<MiniDoubletId> rows, const PrepareLinking& work) {
    for_each_part(rows, [&](Range<MiniDoubletId> part) { tools_.kernels.prepare_linking(work, part); });
  }
  void for_each(Rows<Place> rows, const FollowChains& work) {
    for_each_part(rows, [&](Range<Place> part) { tools_.follow(work, part); });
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
