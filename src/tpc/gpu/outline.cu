#include <algorithm>

#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

struct OutlineCounters {
  std::uint32_t starts;
  std::uint32_t latest_time;
  std::uint32_t descents;
};

struct FindSlabStarts {
  std::span<const std::uint8_t> sector;
  std::span<const std::int32_t> time;
  std::size_t first;
  Span<SlabStart> starts;
  Span<OutlineCounters> counters;

  [[nodiscard]] DRIFTLINE_RULE std::int64_t key_of(std::size_t digit) const {
    return (std::int64_t{sector[digit]} << 32) + (time[digit] >> slab_shift);
  }

  DRIFTLINE_RULE void operator()(int index) const {
    const std::size_t digit = first + index;
    OutlineCounters& count = counters[0];
    const bool ends_a_rise = digit + 1 == time.size() || time[digit + 1] < time[digit];
    if (ends_a_rise && std::cmp_greater(time[digit], gpu::peek(count.latest_time)))
      gpu::atomic_max(count.latest_time, time[digit]);
    if (digit > 0 && key_of(digit) == key_of(digit - 1)) return;
    if (digit > 0 && key_of(digit) < key_of(digit - 1)) gpu::post(count.descents, 1U);
    const std::uint32_t place = gpu::take_place(count.starts);
    if (std::int64_t{place} < starts.size()) starts[place] = {digit, sector[digit], time[digit] >> slab_shift};
  }
};

}  // namespace

std::optional<Outline> outline_on_device(gpu::Queue& queue, const DigitView& digits) {
  constexpr std::size_t digits_per_launch = 1 << 30;
  for (std::size_t room = 1 << 17;;) {
    const auto starts = queue.allocate<SlabStart>(std::min(room, digits.size()));
    const auto counters = queue.zeros<OutlineCounters>(1);
    for (std::size_t first = 0; first < digits.size(); first += digits_per_launch) {
      gpu::for_each(queue, static_cast<int>(std::min(digits.size() - first, digits_per_launch)),
                    FindSlabStarts{digits.sector, digits.time, first, starts, counters});
    }
    const OutlineCounters count = queue.fetch(counters).front();
    if (count.descents > 0) return std::nullopt;
    if (count.starts > room) {
      room = count.starts;
      continue;
    }
    const auto found = queue.fetch(starts.part(0, count.starts));
    Outline outline{{found.begin(), found.end()}, static_cast<int>(count.latest_time)};
    std::ranges::sort(outline.starts, {}, &SlabStart::digit);
    return outline;
  }
}

}  // namespace driftline::tpc::on_gpu
