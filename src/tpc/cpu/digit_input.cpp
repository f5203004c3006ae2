#include <algorithm>

#include "core/bisect.hpp"
#include "tpc/cpu/sector_input.hpp"
#include "tpc/digit_checks.hpp"

namespace driftline::tpc::cpu {
namespace {

template <class T>
std::size_t first_from(std::span<const T> values, const DigitRange& range, int bound) {
  return bisect(range.first, range.end, [&](std::size_t digit) { return values[digit] < bound; });
}

class DigitInput final : public SectorInput {
 public:
  DigitInput(const DigitView& digits, const DigitRange& range) : digits_(digits) {
    source = {digits.sector[range.first], range};
    size = range.size();
    latest_time = digits.time[range.end - 1];
  }

  [[nodiscard]] std::optional<Leg> first_leg(const TimeRange& times, int longest, int share,
                                             std::size_t most_digits) const override {
    const DigitRange left = part_in(source.digits, times);
    if (times.length() <= 0 || left.size() == 0) return std::nullopt;
    const int begin = digits_.time[left.first];
    if (!times.contains(begin)) throw IrregularDigits();
    int end = begin + std::min(longest, times.end - begin);
    if (const std::size_t too_far = left.first + std::min(left.size() / share, most_digits); too_far < left.end)
      end = std::min(end, std::max(digits_.time[too_far], begin + shortest_leg));
    const DigitRange taken = part_in(source.digits, {begin, end});
    // The sweep checks that times never fall within a leg, so legs that leave no digit out vouch for all.
    if (taken.first != left.first || taken.size() == 0) throw IrregularDigits();
    const int last = digits_.time[taken.end - 1];
    if (last < begin || last >= end || part_in(source.digits, {begin, last + 1}).end != taken.end)
      throw IrregularDigits();
    return Leg{{begin, last + 1}, taken};
  }

  [[nodiscard]] std::size_t count_late(const Call& call, const TimeRange& frame) const override {
    const DigitRange in_frame = part_in(source.digits, frame);
    if (in_frame.first != source.digits.first) throw IrregularDigits();
    const TimeRange counted = call.own_part_of({frame.end, max_time_bin + 1});
    std::size_t count = 0;
    for (std::size_t digit = in_frame.end; digit < source.digits.end; ++digit) {
      if (digits_.sector[digit] != source.sector || digits_.time[digit] < frame.end ||
          why_invalid(digits_, digit, call.setup)) {
        throw IrregularDigits();
      }
      count += counted.contains(digits_.time[digit]) ? 1 : 0;
    }
    return count;
  }

 private:
  [[nodiscard]] DigitRange part_in(const DigitRange& range, const TimeRange& times) const {
    // Each end is sought in the whole range, so that neighbours agree on it even if the times are out of order.
    const std::size_t first = first_from(digits_.time, range, times.begin);
    return {first, std::max(first, first_from(digits_.time, range, times.end))};
  }

  const DigitView& digits_;
};

}  // namespace

SectorInputs sectors_of(const DigitView& digits, const Geometry& geometry) {
  SectorInputs sectors;
  for (std::size_t first = 0; first < digits.size(); first += sectors.back()->size) {
    const std::uint8_t number = digits.sector[first];
    const std::size_t end = first_from(digits.sector, {first + 1, digits.size()}, number + 1);
    if (number >= geometry.sectors() || digits.time[first] < 0 || digits.time[end - 1] > max_time_bin)
      throw IrregularDigits();
    sectors.push_back(std::make_unique<DigitInput>(digits, DigitRange{first, end}));
  }
  return sectors;
}

}  // namespace driftline::tpc::cpu
