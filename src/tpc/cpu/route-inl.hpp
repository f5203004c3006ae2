// From columns of digits to one list of words per row.
#if defined(DRIFTLINE_TPC_CPU_ROUTE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_ROUTE_INL
#undef DRIFTLINE_TPC_CPU_ROUTE_INL
#else
#define DRIFTLINE_TPC_CPU_ROUTE_INL
#endif

#include <algorithm>
#include <array>

#include "core/lanes-inl.hpp"
#include "tpc/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// Small enough to stay in the first-level cache between being converted and being dealt out.
inline constexpr std::size_t route_batch = 512;

struct DigitPointers {
  const std::uint8_t* sector;
  const std::uint16_t* row;
  const std::uint16_t* pad;
  const std::int32_t* time;
  const float* charge;
};

struct RouteBatch {
  HWY_ALIGN std::array<std::int32_t, route_batch + list_slack> words;
  HWY_ALIGN std::array<std::int32_t, Ints::count + route_batch + list_slack> rows_after_a_vector;
  std::size_t size = 0;

  std::int32_t* rows() { return rows_after_a_vector.data() + Ints::count; }
};

/// The processor's own prefetcher falls behind on five columns that are read in bursts.
template <class T>
HWY_INLINE void prefetch_ahead(const T* digit) {
  constexpr std::size_t digits_ahead = 256;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the column, where no pointer may point.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(digit) + digits_ahead * sizeof(T)));
}

/// Neighbouring digits mostly lie in neighbouring rows, and then a shuffle replaces the much slower gather.
HWY_INLINE Ints look_up_rows(const std::int32_t* table, const Ints& row, int first_row) {
  const Ints step = row - first_row;
  if (any(same_bits<Words>(step) >= Words::count)) return hn::GatherIndex(Ints::Tag{}, table, row.raw);
  return hn::TableLookupLanes(Ints::load(table + first_row).raw, hn::IndicesFromVec(Ints::Tag{}, step.raw));
}

HWY_INLINE Floats look_up_pads(const float* map, float usual, const Ints& pad) {
  return map == nullptr ? Floats(usual) : Floats(hn::GatherIndex(Floats::Tag{}, map, pad.raw));
}

inline const float* sector_map(const PadMap& map, int sector) {
  const std::span<const float> table = map.of_sector(sector);
  return table.empty() ? nullptr : table.data();
}

/// Adds `count` digits to the batch, reading whole vectors and one time more. False if a digit is faulty.
HWY_INLINE bool convert(const RouteTask& task, const DigitPointers from, std::size_t count, RouteBatch& batch,
                        RouteCounts& counts) {
  const Readout readout = task.setup.readout;
  const float* gains = sector_map(task.setup.gains, task.sector);
  const float* pedestals = sector_map(task.setup.pedestals, task.sector);
  const float usual_pedestal = task.setup.pedestals.usual;
  const int last_row = task.setup.geometry.rows() - 1;
  const std::int32_t* row_pads = task.row_pads;
  const Ints sector = task.sector;
  const Ints first_line_time = task.first_line_time;
  std::size_t size = 0;
  std::size_t saturated = 0;
  for (std::size_t i = 0; i < count; i += Ints::count) {
    prefetch_ahead(from.row + i);
    prefetch_ahead(from.pad + i);
    prefetch_ahead(from.time + i);
    prefetch_ahead(from.charge + i);
    prefetch_ahead(from.sector + i);
    const Ints row = load_widened(from.row + i);
    if (any(row > last_row)) return false;
    const Ints pad = load_widened(from.pad + i);
    const Ints pads = look_up_rows(row_pads, row, from.row[i]);
    const Ints time = Ints::load(from.time + i);
    const Floats raw = Floats::load(from.charge + i);
    if (any(pad >= pads || Ints::load(from.time + i + 1) < time || load_widened(from.sector + i) != sector ||
            !is_valid_charge(raw, readout))) {
      return false;
    }

    const Ints pad_in_sector = gains || pedestals ? look_up_rows(task.first_pads, row, from.row[i]) + pad : pad;
    const Floats signal = raw - look_up_pads(pedestals, usual_pedestal, pad_in_sector);
    const Floats charge = corrected_charge(signal, look_up_pads(gains, 1, pad_in_sector), readout);
    const Ints index = (time - first_line_time) * (pads + line_gap) + pad + line_gap;
    const Ints word = index << payload_bits | quantise(charge);

    saturated += count_true(saturates(charge));
    if (readout.suppresses) {
      const auto kept = survives_suppression(signal, readout);
      word.append(kept, &batch.words[size]);
      row.append(kept, batch.rows() + size);
      size += count_true(kept);
    } else {
      word.store(&batch.words[size]);
      row.store(batch.rows() + size);
      size += Ints::count;
    }
  }
  batch.size = std::min(size, count);
  counts.suppressed += count - batch.size;
  counts.saturated += saturated;
  return true;
}

/// Copies runs of digits in one row, each with a single vector. Finding all runs first keeps the branches predictable.
HWY_INLINE void deal_out(RouteBatch& batch, RowBuckets& buckets) {
  std::array<std::int32_t, route_batch + list_slack> starts;
  std::int32_t* rows = batch.rows();
  std::int32_t* end = starts.data();
  rows[-1] = 0;
  for (std::size_t i = 0; i < batch.size; i += Ints::count) {
    const auto starts_run = Ints::load(rows + i) != Ints::load(rows + i - 1) || Ints::first(1);
    end = Ints::counting_from(static_cast<int>(i)).append(starts_run && Ints::first(batch.size - i), end);
  }
  *end = static_cast<std::int32_t>(batch.size);
  RowBucket* bucket_of = buckets.data();
  for (const std::int32_t* start = starts.data(); start != end; ++start) {
    const auto run = same_bits<Words>(Ints::load(&batch.words[start[0]]));
    Word* to = bucket_of[rows[start[0]]].extend(start[1] - start[0]);
    run.store(to);
    __builtin_prefetch(to + 32);  // There are too many buckets for the processor to follow.
  }
}

/// The last digits, copied and filled up to a vector with digits that neither saturate nor survive suppression.
class RouteTail {
 public:
  RouteTail(const RouteTask& task, std::size_t first) {
    const float filler = task.setup.readout.suppresses ? -FLT_MAX : 0;
    for (std::size_t i = 0; i < sector_.size(); ++i) {
      const std::size_t digit = std::min(first + i, task.end - 1);
      sector_[i] = task.digits.sector[digit];
      row_[i] = task.digits.row[digit];
      pad_[i] = task.digits.pad[digit];
      time_[i] = task.digits.time[digit];
      charge_[i] = first + i < task.end ? task.digits.charge[digit] : filler;
    }
  }
  [[nodiscard]] DigitPointers pointers() const {
    return {sector_.data(), row_.data(), pad_.data(), time_.data(), charge_.data()};
  }

 private:
  std::array<std::uint8_t, Ints::count + 1> sector_;
  std::array<std::uint16_t, Ints::count + 1> row_;
  std::array<std::uint16_t, Ints::count + 1> pad_;
  std::array<std::int32_t, Ints::count + 1> time_;
  std::array<float, Ints::count + 1> charge_;
};

HWY_FLATTEN inline std::optional<RouteCounts> route(const RouteTask& task, RowBuckets& buckets) {
  RouteCounts counts;
  if (task.first == task.end) return counts;
  const DigitView& digits = task.digits;
  const std::size_t tail_start = task.first + (task.end - 1 - task.first) / Ints::count * Ints::count;
  const RouteTail tail(task, tail_start);
  RouteBatch batch;
  for (std::size_t i = task.first; i < task.end;) {
    const bool is_tail = i == tail_start;
    const std::size_t count = is_tail ? task.end - i : std::min(route_batch, tail_start - i);
    const DigitPointers in_place{&digits.sector[i], &digits.row[i], &digits.pad[i], &digits.time[i], &digits.charge[i]};
    if (!convert(task, is_tail ? tail.pointers() : in_place, count, batch, counts)) return std::nullopt;
    deal_out(batch, buckets);
    i += count;
  }
  return counts;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
