#pragma once

#include "core/field_columns.hpp"
#include "lst/rules/azimuth_cut.hpp"
#include "lst/stages/stage.hpp"
#include "tracking/pipeline/search.hpp"

namespace driftline::lst {

using PolarStubs = FieldColumns<MiniDoubletId, PolarStub, std::int16_t>;

struct PrepareLinking {
  EventColumns event;
  PolarStubs stubs;

  [[nodiscard]] DRIFTLINE_RULE const Cuts& cuts_at(MiniDoubletId id) const {
    return event.cuts_from(event.mini_doublets[id].module);
  }
  DRIFTLINE_RULE void operator()(MiniDoubletId id) const {
    stubs.set(id, polar_stub_of(event.measurements[id], event.cuts, cuts_at(id).max_impact, cuts_at(id).luminous_length,
                                event.azimuth_units));
  }
};

/// Offers each mini-doublet those in the modules that can follow its own.
struct LinkMiniDoublets : Cheapest<SegmentRow> {
  static constexpr bool searches = true;

  EventColumns event;
  PolarStubs stubs;

  template <class Best>
  DRIFTLINE_RULE void operator()(MiniDoubletId inner, Best& best) const {
    const ModuleId module = event.mini_doublets[inner].module;
    const Cuts& cuts = event.cuts_from(module);
    const PolarStub<int> own = stubs.get<int>(inner);
    const auto for_each_run = [&](const auto& visit) {
      for (const Range<ModuleId>& modules : event.successors[module]) visit(event.mini_doublets_in[modules]);
    };
    const auto agrees = [&](MiniDoubletId outer) {
      return agree_in_azimuth(own, stubs.get<int>(outer), event.azimuth_units.shift);
    };
    search(best, for_each_run, agrees, [&](MiniDoubletId outer, auto& kept) {
      const auto [verdict, chord] = link(event.measurements[inner], event.measurements[outer], cuts);
      if (verdict.accepted) kept.add({inner, outer, chord, verdict.cost});
    });
  }
};

struct BuildSegments {
  static constexpr std::string_view name = "segments";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Rows<MiniDoubletId> mini_doublets = event.mini_doublets.rows;
    const PolarStubs stubs{run.template column<std::int16_t>(PolarStubs::room_for(mini_doublets))};
    run.for_each(mini_doublets, PrepareLinking{event, stubs});
    event.segments = run.template best<SegmentId>(
        mini_doublets,
        LinkMiniDoublets{
            {event.settings.max_segments_per_mini_doublet, &event.counts().pruned.segments}, event, stubs});
    event.segments_from = run.ranges(mini_doublets, event.segments,
                                     [] DRIFTLINE_HOST_DEVICE(const SegmentRow& segment) { return segment.from; });
  }
};

}  // namespace driftline::lst
