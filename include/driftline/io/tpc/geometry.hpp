#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "driftline/io/table.hpp"
#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/geometry.hpp"

namespace driftline::io {

/// Reads the path "alice", or a table with the columns of pad_row_table, of which only row and pads are required.
tpc::Geometry load_pad_plane(const TableSource& source);

/// A line per pad row: row, pads, region, chamber, x, pad_width and pad_height.
Table pad_row_table(const tpc::Geometry& geometry);

/// Columns row, pad, and gain or pedestal. A table without the column sector serves every sector.
tpc::Calibration load_calibration(const std::optional<TableSource>& gains, const std::optional<TableSource>& pedestals);

/// The same with gains in O2's convention, by which charges are divided: such a table, or O2's CalDet in a .root file.
tpc::Calibration load_gain_map(const TableSource& source, const std::optional<TableSource>& pedestals = {});

/// One such table, with `column` for its values. It cannot say "every sector", and so gives 0 for a missing one.
std::vector<tpc::PadValue> load_pad_values(const TableSource& source, std::string_view column);

}  // namespace driftline::io
