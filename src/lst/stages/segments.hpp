#pragma once

#include "core/field_columns.hpp"
#include "lst/rules/preselection.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

using Preselections = FieldColumns<MiniDoubletId, Preselection>;

struct PrepareLinking {
  Column<MiniDoubletId, Measurement<float>> measurements;
  Cuts cuts;
  Preselections preselections;

  DRIFTLINE_RULE void operator()(MiniDoubletId id) const {
    preselections.set(id, preselection_of(measurements[id], cuts));
  }
};

/// Offers each mini-doublet those in the modules that can follow its own.
struct LinkMiniDoublets : Cheapest<SegmentRow> {
  EventColumns event;
  Preselections preselections;

  /// Neighbouring threads of a GPU have the same module, and so read the same values at the same time.
  template <class Best>
  DRIFTLINE_RULE void operator()(MiniDoubletId inner, Best& best) const {
    const ModuleId module = event.mini_doublets[inner].module;
    const Cuts& cuts = event.cuts_from(module);
    const Preselection<float> own = preselections.get(inner);
    for (const Range<ModuleId>& modules : event.successors[module]) {
      for (const MiniDoubletId outer : event.mini_doublets_in[modules]) {
        if (!may_link(own, preselections.get(outer), cuts)) continue;
        const auto [verdict, chord] = link(event.measurements[inner], event.measurements[outer], cuts);
        if (verdict.accepted) best.add({inner, outer, chord, verdict.cost});
      }
    }
  }
};

struct BuildSegments {
  static constexpr std::string_view name = "segments";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Rows<MiniDoubletId> mini_doublets = event.mini_doublets.rows;
    const Preselections preselections{run.template column<float>(Preselections::room_for(mini_doublets))};
    run.for_each(mini_doublets, PrepareLinking{event.measurements, event.cuts, preselections});
    event.segments = run.template best<SegmentId>(
        mini_doublets,
        LinkMiniDoublets{
            {event.settings.max_segments_per_mini_doublet, &event.counts().pruned.segments}, event, preselections});
    event.segments_from = run.ranges(mini_doublets, event.segments,
                                     [] DRIFTLINE_HOST_DEVICE(const SegmentRow& segment) { return segment.from; });
  }
};

}  // namespace driftline::lst
