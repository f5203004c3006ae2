#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "driftline/io/dense_array.hpp"
#include "driftline/io/table.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::io {

using DigitSource = std::variant<std::filesystem::path, Table, DenseArray>;

struct LoadedDigits {
  tpc::DigitView view;
  std::optional<tpc::Geometry> geometry;  ///< What the shape of a dense array implies.
  std::shared_ptr<const void> owner;
};

/// A table has the columns row, pad, time and charge, and may have sector and labels. Columns that already have the
/// finder's types are not copied. In a dense array 0 is no digit, and `axes` names its axes, as in "pad,time,row".
/// This and the functions below refuse a table whose columns file and entry name several frames.
LoadedDigits load_digits(const DigitSource& source, std::string_view axes = {});

/// Columns row, pad, time and q_max, and optionally sector, looper, sigma_pad, sigma_time and charge.
std::vector<truth::RowCrossing> load_truth(const TableSource& source);

/// From float or packed clusters.
std::vector<truth::RowPosition> load_cluster_positions(const TableSource& source);

}  // namespace driftline::io
