#include "tpc/gpu/plan.hpp"

#include <algorithm>
#include <map>

#include "core/bisect.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/regular_input.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// Smaller pieces overlap their copies better, and larger ones spend less on margins and launches.
constexpr std::size_t most_digits_per_piece = 8'000'000;
constexpr std::size_t most_map_bytes = std::size_t{1} << 30;

/// As if every digit were a peak.
std::size_t bytes_per_digit(const Call& call) { return call.is_neural() ? 400 : 200; }

std::size_t bytes_per_slab(const Call& call) {
  const Geometry& geometry = call.setup.geometry;
  const std::size_t columns = geometry.rows() + geometry.pads_per_sector() / column_pads;
  return sizeof(std::uint32_t) * (Buckets::per_tile * columns + std::size_t{slab_bins} * raw::regions) +
         (call.is_neural() ? sizeof(std::uint16_t) * slab_bins * geometry.pads_per_sector() : 0);
}

}  // namespace

FrameExtent extent_of(const Outline& outline, std::size_t digits, const Geometry& geometry) {
  FrameExtent extent{.latest_time = std::min(outline.latest_time, max_time_bin)};
  for (std::size_t index = 0; index < outline.starts.size(); ++index) {
    const auto [digit, sector, number] = outline.starts[index];
    if (sector >= geometry.sectors() || number < 0 || number > max_time_bin / slab_bins) throw IrregularDigits();
    if (index == 0 || sector != outline.starts[index - 1].sector)
      extent.sectors.push_back({static_cast<std::uint8_t>(sector)});
    extent.sectors.back().slabs.push_back(
        {number, digit, index + 1 < outline.starts.size() ? outline.starts[index + 1].digit : digits});
  }
  return extent;
}

FrameExtent extent_of(const DigitView& digits, const Geometry& geometry) {
  const auto key_of = [&](std::size_t digit) {
    return std::pair(digits.sector[digit], digits.time[digit] >> slab_shift);
  };
  Outline outline;
  // The search ends at a digit with a higher key, whatever the order of those before it.
  for (std::size_t first = 0; first < digits.size();) {
    const auto key = key_of(first);
    outline.starts.push_back({first, key.first, key.second});
    first = bisect(first + 1, digits.size(), [&](std::size_t digit) { return key_of(digit) <= key; });
  }
  FrameExtent extent = extent_of(outline, digits.size(), geometry);
  for (const SectorExtent& sector : extent.sectors) {
    const SlabExtent& last = sector.slabs.back();
    if (last.times().end - 1 <= extent.latest_time) continue;
    const int latest = std::ranges::max(digits.time.subspan(last.first, last.end - last.first));
    extent.latest_time = std::clamp(latest, extent.latest_time, max_time_bin);
  }
  return extent;
}

FrameExtent extent_of(const PageView& pages) {
  FrameExtent extent;
  for (int sector = 0; sector < raw::sectors; ++sector) {
    const int latest = raw::latest_time_in(*pages.index, sector, pages.bytes_of);
    if (latest < 0) continue;
    extent.latest_time = std::max(extent.latest_time, latest);
    std::map<int, std::size_t> samples;
    for (const raw::PageIndex::Stream& stream : pages.index->streams_of(sector)) {
      for (const raw::Page& page : stream) {
        if (page.blocks == 0) continue;
        const int first = page.first_time / slab_bins;
        const int last = page.last_time / slab_bins;
        for (int slab = first; slab <= last; ++slab) samples[slab] += page.samples / (last - first + 1);
      }
    }
    std::vector<SlabExtent>& slabs = extent.sectors.emplace_back(static_cast<std::uint8_t>(sector)).slabs;
    for (std::size_t first = 0; const auto [number, count] : samples) {
      slabs.push_back({number, first, first + count});
      first += count;
    }
  }
  return extent;
}

std::vector<PiecePlan> plan_pieces(const Call& call, const Fragments& fragments, const SectorExtent& sector,
                                   std::size_t bytes) {
  const Settings& settings = call.setup.settings;
  const auto slab_from = [&](int time) {
    return std::ranges::partition_point(sector.slabs, [&](const SlabExtent& slab) { return slab.times().end <= time; });
  };
  const auto fits = [&](auto first, auto last) {
    const std::size_t digits = last->end - first->first;
    const std::size_t maps = (last - first + 1) * bytes_per_slab(call);
    return digits <= most_digits_per_piece && maps <= most_map_bytes && digits * bytes_per_digit(call) + maps <= bytes;
  };
  std::vector<PiecePlan> pieces;
  for (TimeRange left = call.own_part_of({0, max_time_bin + 1});; left.begin = pieces.back().times.end) {
    const auto first = slab_from(left.begin);
    if (first == sector.slabs.end() || std::max(left.begin, first->times().begin) >= left.end) return pieces;
    auto last = first;
    while (last + 1 != sector.slabs.end() && fits(first, last + 1)) ++last;
    PiecePlan piece{{std::max(left.begin, first->times().begin), last->times().end}};
    if (tested_times(fragments, settings).contains(piece.times.begin)) {
      piece.tested = fragments.core_around(piece.times.begin);
      // The next test may find more noisy pads, and so needs a piece of its own.
      piece.times.end =
          settings.noisy_first_fragment_only ? std::max(piece.times.end, piece.tested.end) : piece.tested.end;
    }
    piece.times.end = std::min(piece.times.end, left.end);
    const TimeRange seen = piece.times.with_margins(call.setup.time_margin);
    piece.slabs = {slab_from(seen.begin), std::ranges::partition_point(sector.slabs, [&](const SlabExtent& slab) {
                     return slab.times().begin < seen.end;
                   })};
    pieces.push_back(piece);
  }
}

}  // namespace driftline::tpc::on_gpu
