#pragma once

#include <map>
#include <span>
#include <string>

#include "driftline/io/table.hpp"
#include "driftline/tpc/result.hpp"
#include "driftline/truth/tpc/crossing.hpp"

// docs/files.md lists the columns.

namespace driftline::io {

Table cluster_table(const tpc::Result& result, bool with_labels);
Table cluster_table(const tpc::PackedResult& result, bool with_labels);

/// By name: peaks, peaks_kept, noisy_pads and digit_states.
std::map<std::string, Table> stage_tables(std::span<const tpc::DigitState> states,
                                          std::span<const tpc::Pad> noisy_pads);

/// The cell and the charge of each window's peak.
Table peak_table(std::span<const tpc::PeakWindow> windows);

Table digit_table(tpc::Digits digits);
Table truth_table(std::span<const truth::RowCrossing> truth);

}  // namespace driftline::io
