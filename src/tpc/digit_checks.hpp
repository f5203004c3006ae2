#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "driftline/tpc/digits.hpp"
#include "tpc/cell_order.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc {

/// Why a digit cannot be used, if it cannot.
std::optional<std::string> why_invalid(const Cell& cell, float charge, const Setup& setup);

// Each of these throws an InputError that names the first fault.

void require_consistent_columns(const DigitView& digits);

void require_valid_digits(const DigitView& digits, const Setup& setup);

/// No cell holds two digits. Suppressed and late digits never reach a cell.
void require_distinct_cells(const DigitView& digits, const CellOrder& order, const Setup& setup);

/// Requires both.
CellOrder checked_order(const DigitView& digits, const Setup& setup);

}  // namespace driftline::tpc
