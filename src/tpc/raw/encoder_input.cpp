#include "tpc/raw/encoder_input.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "tpc/digit_checks.hpp"
#include "tpc/raw/alice_plane.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::tpc::raw {

bool check_digits(const DigitView& digits) {
  require_consistent_columns(digits);
  const Geometry& plane = alice_plane();
  bool ordered = true;
  std::int64_t previous = 0;
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    const Cell cell = digits.cell(digit);
    const float charge = digits.charge[digit];
    const bool valid = cell.sector < sectors && cell.row < plane.rows() && cell.pad < plane.pads(cell.row) &&
                       cell.time >= 0 && cell.time <= max_time_bin && charge >= 0 && std::isfinite(charge);
    // The finder's check has the words for each fault, but is too slow to run on every digit.
    if (!valid) require_valid_digits(digits, Setup(plane, {}, {}));
    const std::int64_t key = std::int64_t{cell.sector} << 32 | cell.time;
    ordered = ordered && key >= previous;
    previous = key;
  }
  return ordered;
}

TriggerWords trigger_words(std::span<const Trigger> triggers, const Encoding& encoding) {
  TriggerWords words;
  for (const Trigger& trigger : triggers) {
    const auto require = [&](bool condition, std::string_view cause) {
      if (condition) return;
      throw InputError(
          std::format("trigger at orbit {}, bunch crossing {}: {}", trigger.orbit, trigger.bunch_crossing, cause));
    };
    const auto orbit = static_cast<std::int32_t>(trigger.orbit - encoding.first_orbit);
    require(encoding.format == Format::link_dense, "only link_dense pages hold triggers");
    require(orbit >= 0, "it is before the first orbit");
    require(trigger.bunch_crossing < crossings_per_orbit, "an orbit has bunch crossings 0 to 3563");
    require(trigger.type <= trigger_entry::max_type, "its type must be 0 to 7");
    TriggerWord& word = words[orbit];
    require(word.back() == 0, "an orbit holds at most eight triggers");
    *std::ranges::find(word, 0) =
        trigger_entry::valid | trigger.type << trigger_entry::type_shift | trigger.bunch_crossing;
  }
  return words;
}

}  // namespace driftline::tpc::raw
