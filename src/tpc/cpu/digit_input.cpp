#include <algorithm>
#include <utility>

#include "core/bisect.hpp"
#include "tpc/cpu/workspace.hpp"
#include "tpc/digit_checks.hpp"

namespace driftline::tpc::cpu {
namespace {

template <class T>
std::size_t first_from(std::span<const T> values, const DigitRange& range, int bound) {
  return bisect(range.first, range.end, [&](std::size_t digit) { return values[digit] < bound; });
}

class DigitInput final : public SectorInput {
 public:
  DigitInput(const DigitView& digits, const DigitRange& range) : digits_(digits), all_(range) {
    number = digits.sector[range.first];
    size = range.size();
    latest_time = digits.time[range.end - 1];
  }

  [[nodiscard]] Plan plan(const SectorCall& call, const TimeRange& times, Limit limit_after) const override {
    DigitRange left = part_in(all_, times);
    if (left.size() == 0) return [](Tile&) { return false; };
    const std::int64_t span = std::int64_t{digits_.time[left.end - 1]} - digits_.time[left.first] + 1;
    if (span < 1) throw IrregularDigits();
    const int length = tile_length(span, left.size(), call.whole.setup, call.threads);
    return [this, left, length, limit_after = std::move(limit_after)](Tile& tile) mutable {
      if (left.size() == 0) return false;
      tile = first_tile(left, length, limit_after);
      left.first = tile.digits.end;
      return true;
    };
  }

  RouteCounts route(const SectorCall& call, const Tile& tile, const TimeRange& lines, Scratch& scratch) const override {
    const Workspace& workspace = call.workspace;
    const auto route_part = [&](const DigitRange& part, const TimeRange& times) {
      if (part.size() == 0) return RouteCounts{};
      // The kernel checks that times never fall, so the two ends vouch for the rest.
      if (!times.contains(digits_.time[part.first]) || !times.contains(digits_.time[part.end - 1]))
        throw IrregularDigits();
      const auto counts =
          workspace.kernels.route({call.whole.setup, workspace.row_pads.data(), workspace.first_pads.data(), digits_,
                                   part.first, part.end, number, lines.begin},
                                  scratch.buckets);
      if (!counts) throw IrregularDigits();
      return *counts;
    };
    const TimeRange before{lines.begin, tile.times.begin};
    const TimeRange after{tile.times.end, std::min(lines.end, call.fragments.frame().end)};
    route_part(part_in({all_.first, tile.digits.first}, before), before);
    RouteCounts counts = route_part(tile.digits, tile.times);
    route_part(part_in({tile.digits.end, all_.end}, after), after);
    counts.digits = tile.digits.size();
    return counts;
  }

  [[nodiscard]] std::size_t count_late(const SectorCall& call) const override {
    const TimeRange frame = call.fragments.frame();
    const DigitRange in_frame = part_in(all_, frame);
    if (in_frame.first != all_.first) throw IrregularDigits();
    const TimeRange counted = call.whole.own_part_of({frame.end, max_time_bin + 1});
    std::size_t count = 0;
    for (std::size_t digit = in_frame.end; digit < all_.end; ++digit) {
      if (digits_.sector[digit] != number || digits_.time[digit] < frame.end ||
          why_invalid(digits_, digit, call.whole.setup)) {
        throw IrregularDigits();
      }
      count += counted.contains(digits_.time[digit]) ? 1 : 0;
    }
    return count;
  }

 private:
  [[nodiscard]] DigitRange part_in(const DigitRange& range, const TimeRange& times) const {
    const std::size_t first = first_from(digits_.time, range, times.begin);
    return {first, first_from(digits_.time, {first, range.end}, times.end)};
  }

  [[nodiscard]] Tile first_tile(const DigitRange& left, int length, const Limit& limit_after) const {
    const int begin = digits_.time[left.first];
    if (begin < 0 || begin > max_time_bin) throw IrregularDigits();
    int end = begin + length;
    if (const std::size_t too_far = left.first + most_digits_per_tile * 5 / 4; too_far < left.end)
      end = std::clamp(digits_.time[too_far], begin + shortest_tile, end);
    end = std::min(end, limit_after(begin));
    if (end <= begin) throw IrregularDigits();
    const DigitRange taken{left.first, first_from(digits_.time, {left.first + 1, left.end}, end)};
    return {{begin, std::clamp(digits_.time[taken.end - 1], begin, end - 1) + 1}, taken};
  }

  const DigitView& digits_;
  DigitRange all_;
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
