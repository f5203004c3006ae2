// The algorithm in plain loops, one track at a time and with no index. It shares only the rules with the tuned form.

#include "silicon/backend.hpp"
#include "silicon/checks/input.hpp"
#include "silicon/findings.hpp"
#include "silicon/reference/store.hpp"

namespace driftline::silicon {
namespace reference {
namespace {

class ReferenceFinder final : public Finder {
 public:
  explicit ReferenceFinder(const Setup& setup) : setup_(setup) {}

  [[nodiscard]] bool find(const EventView& input, const Request& request, Result& result) const override {
    require_sound_values(input, setup_);
    const DetectorView& detector = setup_.detector;
    AllSamples samples;
    const HostClassifier classifier{setup_.networks, request.samples ? &samples : nullptr};

    Store store;
    read_hits(detector, input, store);
    measure_depletion(detector, store);
    store.all = free_hits_of(store);
    store.first_occupancies = store.occupancies;
    store.event.first_occupancies = column_of<LayerId>(store.first_occupancies).read_only();
    store.free = free_hits_of(store);
    for (const Pass& pass : detector.passes) {
      run_pass(detector, pass, classifier, store);
      if (&pass == &detector.passes.front()) measure_depletion(detector, store);
      store.free = free_hits_of(store);
    }
    if (detector.refines) refine(detector, classifier, store);

    const auto tracks = column_of<TrackId>(store.tracks).read_only();
    List<FittedTrack> fits;
    for (const TrackId track : tracks.rows) fit_tracks<OneLane>(store.event, track, {&tracks[track], 1}, fits);
    const Findings findings{column_of<HitId>(store.inputs).read_only(), tracks, column_of<Place>(fits).read_only(),
                            &store.counts};
    export_findings(findings, setup_, result);
    if (request.samples) finish(samples, findings.inputs);
    result.samples = std::move(samples);
    return true;
  }

 private:
  const Setup& setup_;
};

}  // namespace
}  // namespace reference

std::unique_ptr<Finder> make_reference_finder(const Setup& setup) {
  return std::make_unique<reference::ReferenceFinder>(setup);
}

}  // namespace driftline::silicon
