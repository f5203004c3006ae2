// From raw pages to one list of words per row.
#if defined(DRIFTLINE_TPC_CPU_ROUTE_PAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_ROUTE_PAGES_INL
#undef DRIFTLINE_TPC_CPU_ROUTE_PAGES_INL
#else
#define DRIFTLINE_TPC_CPU_ROUTE_PAGES_INL
#endif

#include "tpc/cpu/route-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Puts blocks into the region's image. A cell holds its sample plus one, since a sample of 0 is still a digit.
class SamplePainter {
 public:
  HWY_INLINE explicit SamplePainter(const PageTask& task) : task_(task) {}

  DRIFTLINE_LANE_OP void operator()(const raw::LinkBlock& block) {
    if (!note(block.time, block.count)) return;
    std::array<std::int32_t, raw::max_endpoint_links * raw::channels_per_link + list_slack> cells;
    const std::int32_t* channels = &task_.layout.channels[raw::ChannelMap::index(task_.region, 0)];
    std::int32_t* end = cells.data();
    for (const raw::LinkChannels& link : block.links) {
      const std::int32_t* own = channels + std::ptrdiff_t{link.link} * raw::channels_per_link;
      DRIFTLINE_UNROLL
      for (std::size_t first = 0; first < raw::channels_per_link; first += Ints::count) {
        const std::uint64_t present = first < 64 ? link.low >> first : link.high >> (first - 64);
        end = Ints::load(own + first).append_by_bits(present, end);
      }
    }
    const Ints line = block.time - task_.first_line_time;
    constexpr int bits = RegionLayout::stride_bits;
    for (std::int32_t* at = cells.data(); at < end; at += Ints::count) {
      const Ints channel = Ints::load(at);
      ((channel >> bits) + (channel & ((1 << bits) - 1)) * line).store(at);
    }
    *end = static_cast<std::int32_t>(task_.layout.image_cells) - 1;
    std::uint16_t* image = task_.image;
    const std::uint8_t* samples = block.samples;
    for (const std::int32_t* at = cells.data(); at < end; at += 2, samples += 3) {
      const auto two = raw::load<std::uint32_t>(samples);
      image[at[0]] = static_cast<std::uint16_t>((two & 0xFFF) + 1);
      image[at[1]] = static_cast<std::uint16_t>((two >> 12 & 0xFFF) + 1);
    }
  }

  DRIFTLINE_LANE_OP void operator()(const raw::RowBlock& block) {
    if (!note(block.time, block.count)) return;
    const int stride = task_.setup.geometry.pads(block.row) + line_gap;
    std::uint16_t* line =
        task_.image + (task_.layout.row_starts[block.row] + (block.time - task_.first_line_time) * stride + line_gap);
    int sample = 0;
    for (const raw::Run run : block.runs) {
      for (int pad = run.first_pad; sample < int{run.end}; ++pad, ++sample)
        line[pad] = static_cast<std::uint16_t>(raw::packed_sample(block.samples, sample, block.bits) + 1);
    }
  }

  TimeRange painted{max_time_bin, 0};
  std::size_t digits_in_tile = 0;

 private:
  /// Whether a block is wanted.
  HWY_INLINE bool note(int time, int count) {
    if (!task_.wanted.contains(time)) return false;
    painted = {std::min(painted.begin, time), std::max(painted.end, time + 1)};
    digits_in_tile += task_.tile.contains(time) ? count : 0;
    return true;
  }

  const PageTask& task_;
};

/// Lists the cells from `first` up to `end` that hold something, each above its value, and empties them.
HWY_INLINE std::int32_t* take_cells(std::uint16_t* cells, int first, int end, std::int32_t* list) {
  Ints index = Ints::counting_from(first) << payload_bits;
  for (std::uint16_t* at = cells + first; at < cells + end; at += Shorts::count) {
    DRIFTLINE_UNROLL
    for (const std::size_t half : {0U, 1U}) {
      const Ints value = load_widened(at + half * Ints::count);
      list = (index | value).append(value > 0, list);
      index = index + (int{Ints::count} << payload_bits);
    }
    Lanes<std::uint16_t>(0).store(at);
  }
  return list;
}

/// Turns the samples of one row's listed cells into charges, and adds them to its bucket.
HWY_INLINE void calibrate_row(const PageTask& task, int row, std::span<const std::int32_t> list, RowBucket& bucket,
                              RouteCounts& counts) {
  const Setup& setup = task.setup;
  const Readout readout = setup.readout;
  const float* gains = sector_map(setup.gains, task.sector);
  const float* pedestals = sector_map(setup.pedestals, task.sector);
  const int stride = setup.geometry.pads(row) + line_gap;
  const int before_row = setup.geometry.first_pad(row) - line_gap;
  const Floats per_step = 1 / to_float(raw::steps_per_count(task.view.index->format.value_or(raw::Format::link_dense)));
  const Ints tile_begin = (task.tile.begin - task.first_line_time) * stride;
  const Ints tile_end = (task.tile.end - task.first_line_time) * stride;
  std::size_t suppressed = 0;
  std::size_t saturated = 0;
  for (std::size_t i = 0; i < list.size(); i += Ints::count) {
    const auto listed = Ints::first(list.size() - i);
    const Ints entry = Ints::load(&list[i]);
    const Ints index = entry >> payload_bits;
    Ints pad = 0;
    if (gains || pedestals)
      pad = where(listed, index - truncate_to_int(to_float(index) * (1 / to_float(stride))) * stride + before_row, 0);
    const Floats signal =
        to_float((entry & int{payload_mask}) - 1) * per_step - look_up_pads(pedestals, setup.pedestals.usual, pad);
    const Floats charge = corrected_charge(signal, look_up_pads(gains, 1, pad), readout);
    const auto kept = readout.suppresses ? listed && survives_suppression(signal, readout) : listed;
    const auto counted = listed && index >= tile_begin && index < tile_end;
    suppressed += count_true(counted && !kept);
    saturated += count_true(counted && saturates(charge));
    same_bits<Words>(index << payload_bits | quantise(charge)).append(kept, bucket.extend(count_true(kept)));
  }
  counts.suppressed += suppressed;
  counts.saturated += saturated;
}

HWY_FLATTEN inline void route_pages(const PageTask& task, RowBuckets& buckets, RouteCounts& counts) {
  SamplePainter painter(task);
  for (const raw::PageIndex::Stream& pages : task.endpoints)
    raw::walk_times(pages, task.wanted.begin, task.wanted.end, task.view.bytes_of, painter);
  if (painter.painted.begin >= painter.painted.end) return;
  counts.digits += painter.digits_in_tile;

  constexpr int cells_at_a_time = 4096;
  std::array<std::int32_t, cells_at_a_time + list_slack> list{};
  for (int row = task.layout.rows_before[task.region]; row < task.layout.rows_before[task.region + 1]; ++row) {
    const int stride = task.setup.geometry.pads(row) + line_gap;
    const int end = (painter.painted.end - task.first_line_time) * stride;
    for (int first = (painter.painted.begin - task.first_line_time) * stride; first < end; first += cells_at_a_time) {
      const std::int32_t* listed = take_cells(task.image + task.layout.row_starts[row], first,
                                              std::min(end, first + cells_at_a_time), list.data());
      calibrate_row(task, row, {list.data(), listed}, buckets[row], counts);
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
