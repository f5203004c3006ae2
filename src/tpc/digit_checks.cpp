#include "tpc/digit_checks.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>

#include "driftline/error.hpp"
#include "tpc/fragments.hpp"

namespace driftline::tpc {
namespace {

[[noreturn]] void refuse(const DigitView& digits, std::size_t digit, std::string_view cause) {
  const Cell cell = digits.cell(digit);
  throw InputError(std::format("digit {} (sector {}, row {}, pad {}, time {}): {}", digit, cell.sector, cell.row,
                               cell.pad, cell.time, cause));
}

}  // namespace

void require_consistent_columns(const DigitView& digits) {
  const std::size_t count = digits.size();
  if (digits.sector.size() != count || digits.row.size() != count || digits.pad.size() != count ||
      digits.time.size() != count) {
    throw InputError(std::format("the digits' columns differ in length: sector {}, row {}, pad {}, time {}, charge {}",
                                 digits.sector.size(), digits.row.size(), digits.pad.size(), digits.time.size(),
                                 count));
  }
  if (count > max_digits) throw InputError(std::format("{} digits are over the limit of {}", count, max_digits));
  const auto& offsets = digits.label_offsets;
  if (digits.has_labels() && (offsets.size() != count + 1 || offsets.front() < 0 ||
                              offsets.back() > std::ssize(digits.labels) || !std::ranges::is_sorted(offsets))) {
    throw InputError(std::format("the label offsets must be {} rising positions within the {} labels", count + 1,
                                 digits.labels.size()));
  }
}

std::optional<std::string> why_invalid(const Cell& cell, float charge, const Setup& setup) {
  if (auto cause = why_missing(setup.geometry, {cell.sector, cell.row, cell.pad})) return cause;
  if (cell.time < 0) return "the time is negative";
  if (cell.time > max_time_bin) return std::format("the time is over the limit of {}", max_time_bin);
  if (is_valid_charge(charge, setup.readout)) return std::nullopt;
  if (std::isnan(charge)) return "the charge is NaN";
  return std::format("the charge {} is {}", charge, std::isinf(charge) ? "not finite" : "negative");
}

void require_valid_digits(const DigitView& digits, const Setup& setup) {
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    if (const auto cause = why_invalid(digits.cell(digit), digits.charge[digit], setup)) refuse(digits, digit, *cause);
  }
}

void require_distinct_cells(const DigitView& digits, const CellOrder& order, const Setup& setup) {
  const TimeRange frame = Fragments(setup.settings, max_time_bin).frame();
  std::optional<std::size_t> previous;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Cell cell = order.cell(place);
    if (!frame.contains(cell.time) || !setup.corrected_charge(cell, order.charge(place))) continue;
    if (previous && order.cell(*previous) == cell) {
      refuse(digits, order.digit(place),
             std::format("a duplicate: digit {} is in the same cell", order.digit(*previous)));
    }
    previous = place;
  }
}

CellOrder checked_order(const DigitView& digits, const Setup& setup) {
  require_valid_digits(digits, setup);
  CellOrder order(digits);
  require_distinct_cells(digits, order, setup);
  return order;
}

}  // namespace driftline::tpc
