#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driftline/io/table.hpp"
#include "driftline/truth/tracker/score.hpp"

// The ntuple that LST's standalone program writes: the tree `tree`, with an entry per event, the hard scatter's
// particles as sim_* and the candidates as tc_*. docs/cms-files.md lists the branches.

namespace driftline::io {

/// The particles that an entry lists, as indices into the event's.
std::vector<std::int32_t> hard_scatter_of(const truth::LstTruth& truth);

/// One row. `number` is the event's entry in its trackingNtuple.
Table ntuple_entry(std::size_t number, const truth::LabelledEvent& event,
                   std::span<const truth::ScoredCandidate> candidates, bool with_hits);
/// Joins such rows, and adds the notes that LST's programs ask a file for. `input` names the events.
Table joined_ntuple(std::span<const Table> entries, bool with_hits, const std::string& input);

struct Ntuple {
  struct Entry {
    std::vector<float> hard_scatter_pt;  ///< LST stores no event numbers, and its streams finish in any order.
    std::int64_t first_row;              ///< In `table`.
    std::vector<truth::ScoredCandidate> candidates;
  };

  std::vector<Entry> entries;
  bool has_hits;  ///< Only one of ours has. Else the candidates state their particles.
  Table table;    ///< A row for each candidate.
};

/// Empty if the source is a table of another kind. Throws InputError, naming the file, the entry and the branch.
std::optional<Ntuple> read_ntuple(const TableSource& source);

}  // namespace driftline::io
