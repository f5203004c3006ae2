#pragma once

#include "lst/rules/candidate.hpp"
#include "lst/stages/ambiguity.hpp"
#include "lst/stages/cms_cleaning.hpp"

namespace driftline::lst {

/// Tracks come first and then bare seeds. Each stands unless better ones hold too many of its hits, or its helix.
template <class Runner>
Contenders clean_by_quality(Runner& run, const EventColumns& event) {
  const JoinedRows<2> rows{{event.tracks.rows.template as<Place>(), event.seeds().rows().template as<Place>()}};
  const auto enter = [=] DRIFTLINE_HOST_DEVICE(Place place, Sink<Runner, Contender> & sink) {
    rows.at(place, [&](std::size_t list, int index) {
      if (list == 0) {
        if (event.tracks[TrackId{index}].passed) sink.add(contender_of(event, TrackId{index}));
      } else if (may_stand_bare(event.seeds().grades[ChainId{index}], event.settings)) {
        sink.add(contender_of(event, ChainKind::seed, ChainId{index}));
      }
    });
  };
  const Contenders contenders = run.template collect<Contender>(rows.all(), enter).items;
  return resolve_ambiguity(run, event, contenders, run.template zeros<std::uint8_t>(all_claims(event)), true);
}

/// The final stage.
struct ChooseCandidates {
  static constexpr std::string_view name = "candidates";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Contenders chosen = run.sort(
        event.settings.cleaning == Cleaning::cms_2025 ? clean_as_cms_2025(run, event) : clean_by_quality(run, event),
        OutputOrder{event});
    event.candidates = run.template column<CandidateRow>(chosen.rows);
    const auto write = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, Stub> & sink) {
      event.candidates[id] = candidate_row_of(event, chosen[id]);
      const StubList stubs(event, chosen[id]);
      for (int index = 0; index < stubs.size(); ++index) sink.add(stubs[index]);
    };
    event.candidate_stubs = run.template collect<Stub>(chosen.rows, write).items;
  }
};

}  // namespace driftline::lst
