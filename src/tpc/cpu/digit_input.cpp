#include <algorithm>

#include "core/bisect.hpp"
#include "tpc/cpu/sector_input.hpp"
#include "tpc/digit_checks.hpp"

namespace driftline::tpc::cpu {
namespace {

class DigitInput final : public SectorInput {
 public:
  DigitInput(const Source& own, const DigitView& columns, const Geometry& geometry) : columns_(columns) {
    source = own;
    size = own.digits.size();
    latest_time = time_of(own.digits.end - 1);
    if (own.sector >= geometry.sectors() || time_of(own.digits.first) < 0 || latest_time > max_time_bin)
      throw IrregularDigits();
  }

  [[nodiscard]] std::optional<Leg> first_leg(const TimeRange& times, int longest, int share,
                                             std::size_t most_digits) const override {
    const DigitRange left = part_in(source.digits, times);
    if (times.length() <= 0 || left.size() == 0) return std::nullopt;
    const int begin = time_of(left.first);
    if (!times.contains(begin)) throw IrregularDigits();
    int end = begin + std::min(longest, times.end - begin);
    if (const std::size_t too_far = left.first + std::min(left.size() / share, most_digits); too_far < left.end)
      end = std::min(end, std::max(time_of(too_far), begin + shortest_leg));
    const DigitRange taken = part_in(source.digits, {begin, end});
    // The sweep checks that times never fall within a leg, so legs that leave no digit out vouch for all.
    if (taken.first != left.first || taken.size() == 0) throw IrregularDigits();
    const int last = time_of(taken.end - 1);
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
      if (time_of(digit) < frame.end || !is_sound(digit, call.setup)) throw IrregularDigits();
      count += counted.contains(time_of(digit)) ? 1 : 0;
    }
    return count;
  }

 private:
  [[nodiscard]] int time_of(std::size_t digit) const { return source.time_of(digit, columns_); }

  [[nodiscard]] bool is_sound(std::size_t digit, const Setup& setup) const {
    if (source.o2_digits == nullptr)
      return columns_.sector[digit] == source.sector &&
             !why_invalid(columns_.cell(digit), columns_.charge[digit], setup);
    const O2Digit& own = source.o2_digits[digit];
    return own.sector() == source.sector &&
           !why_invalid({source.sector, own.row, own.pad, own.time}, own.charge, setup);
  }

  [[nodiscard]] DigitRange part_in(const DigitRange& range, const TimeRange& times) const {
    // Each end is sought in the whole range, so that neighbours agree on it even if the times are out of order.
    const auto first_from = [&](int time) {
      return bisect(range.first, range.end, [&](std::size_t digit) { return time_of(digit) < time; });
    };
    const std::size_t first = first_from(times.begin);
    return {first, std::max(first, first_from(times.end))};
  }

  DigitView columns_;
};

}  // namespace

SectorInputs sectors_of(const DigitView& digits, const Geometry& geometry) {
  SectorInputs sectors;
  for (std::size_t first = 0; first < digits.size(); first += sectors.back()->size) {
    const std::uint8_t number = digits.sector[first];
    const std::size_t end =
        bisect(first + 1, digits.size(), [&](std::size_t digit) { return digits.sector[digit] <= number; });
    sectors.push_back(std::make_unique<DigitInput>(Source{number, {first, end}}, digits, geometry));
  }
  return sectors;
}

SectorInputs sectors_of(O2Sectors digits, const Geometry& geometry) {
  SectorInputs sectors;
  for (std::size_t number = 0; number < digits.size(); ++number) {
    const std::span<const O2Digit> own = digits[number];
    if (own.empty()) continue;
    const Source source{
        .sector = static_cast<std::uint8_t>(number), .digits = {0, own.size()}, .o2_digits = own.data()};
    sectors.push_back(std::make_unique<DigitInput>(source, DigitView{}, geometry));
  }
  return sectors;
}

}  // namespace driftline::tpc::cpu
