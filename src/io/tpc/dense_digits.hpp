#pragma once

#include "driftline/io/tpc/input.hpp"

namespace driftline::io {

/// The cells that are not 0, sorted by sector, time, row and pad, and the geometry that the shape implies.
LoadedDigits digits_of(const DenseArray& array, std::string_view axes);

/// Needs only the shape.
void require_usable_axes(const DenseArray& array, std::string_view axes);

}  // namespace driftline::io
