// Raw pages, one time bin of all the endpoints at a time.
#if defined(DRIFTLINE_TPC_CPU_PAGE_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_PAGE_READER_INL
#undef DRIFTLINE_TPC_CPU_PAGE_READER_INL
#else
#define DRIFTLINE_TPC_CPU_PAGE_READER_INL
#endif

#include "tpc/cpu/digit_reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

using Samples = Lanes<std::uint16_t>;

/// Puts the blocks of a page into its endpoint's queue.
class BlockDecoder {
 public:
  HWY_INLINE BlockDecoder(const SweepTask& task, PageQueue& queue, int region)
      : layout_(task.layout), queue_(queue), channel_cells_(task.source.channel_cells), region_(region) {}

  DRIFTLINE_LANE_OP void operator()(const raw::LinkBlock& block) const {
    const int first = queue_.add(block.time, block.count);
    if (first < 0) return;
    const std::uint16_t* channels = channel_cells_ + raw::ChannelMap::index(region_, 0);
    std::uint16_t* end = queue_.cells.data() + first;
    for (const raw::LinkChannels& link : block.links) {
      const std::uint16_t* own = channels + std::ptrdiff_t{link.link} * raw::channels_per_link;
      end = append<64>(own, link.low, end);
      end = append<16>(own + 64, link.high, end);
    }
    unpack(block.samples, block.count, queue_.samples.data() + first);
  }

  DRIFTLINE_LANE_OP void operator()(const raw::RowBlock& block) const {
    const int first = queue_.add(block.time, block.count);
    if (first < 0) return;
    std::uint16_t* cells = queue_.cells.data() + first;
    std::uint16_t* samples = queue_.samples.data() + first;
    int sample = 0;
    for (const raw::Run run : block.runs) {
      for (int cell = layout_.cell_of(block.row, run.first_pad); sample < int{run.end}; ++cell, ++sample) {
        cells[sample] = static_cast<std::uint16_t>(cell);
        samples[sample] = static_cast<std::uint16_t>(raw::packed_sample(block.samples, sample, block.bits));
      }
    }
  }

 private:
  /// The cells of those `Channels` whose bits are set. Only VBMI2 compresses more than eight at once.
  template <std::size_t Channels>
  static HWY_INLINE std::uint16_t* append(const std::uint16_t* cells, std::uint64_t present, std::uint16_t* to) {
    constexpr std::size_t step = HWY_TARGET <= HWY_AVX3_DL ? std::min<std::size_t>(Channels, 32) : 8;
    const hn::FixedTag<std::uint16_t, step> tag;
    DRIFTLINE_UNROLL
    for (std::size_t first = 0; first < Channels; first += step) {
      const std::uint64_t bits = present >> first & ((std::uint64_t{1} << step) - 1);
#if HWY_TARGET <= HWY_AVX3_DL
      hn::StoreU(hn::CompressBits(hn::LoadU(tag, cells + first), reinterpret_cast<const std::uint8_t*>(&bits)), tag,
                 to);
#else
      hn::StoreU(hn::TableLookupBytes(hn::LoadU(tag, cells + first), hn::LoadU(tag, set_bits[bits].data())), tag, to);
#endif
      to += hwy::PopCount(bits);
    }
    return to;
  }

  /// Two samples lie in three bytes. Each block of a vector takes eight, from twelve bytes.
  static HWY_INLINE void unpack(const std::uint8_t* bytes, int count, std::uint16_t* to) {
    static_assert(raw::LinkBlock::bits == 12 && Samples::count * 2 <= raw::sample_slack);
    const hn::Repartition<std::uint8_t, Samples::Tag> tag;
    const auto spread = hn::Dup128VecFromValues(tag, 0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11);
    const Ints lane = Ints::counting_from(0);
    const auto words = hn::IndicesFromVec(Ints::Tag{}, (lane - (lane >> 2)).raw);
    for (int first = 0; first < count; first += Samples::count, bytes += Samples::count * 3 / 2) {
      const auto blocks = hn::TableLookupLanes(hn::BitCast(Ints::Tag{}, hn::LoadU(tag, bytes)), words);
      const Samples both = hn::BitCast(Samples::Tag{}, hn::TableLookupBytes(hn::BitCast(tag, blocks), spread));
      hn::StoreU(hn::OddEven((both >> 4).raw, (both & 0xFFF).raw), Samples::Tag{}, to + first);
    }
  }

  /// For each byte, the two bytes of the lane of each bit that is set.
  alignas(64) static constexpr auto set_bits = [] {
    std::array<std::array<std::uint16_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      for (unsigned rest = byte, place = 0; rest != 0; rest &= rest - 1)
        table[byte][place++] = std::countr_zero(rest) * 0x0202 + 0x0100;
    }
    return table;
  }();

  const LineLayout& layout_;
  PageQueue& queue_;
  const std::uint16_t* channel_cells_;
  int region_;
};

class PageReader {
 public:
  /// Links send their channels in no useful order. The walkers have seen to it that none comes twice.
  static constexpr bool may_be_sorted = false;

  HWY_INLINE explicit PageReader(const SweepTask& task) : task_(task), view_(*task.call.pages) {
    const auto streams = view_.index->streams_of(task.source.sector);
    for (std::size_t endpoint = 0; endpoint < streams.size(); ++endpoint) {
      task.scratch.endpoints[endpoint].start(streams[endpoint], task.with_margins());
      next_time_ = std::min(next_time_, task.scratch.endpoints[endpoint].next_time());
    }
    next_time_ = std::max(next_time_, task.with_margins().begin);
  }

  [[nodiscard]] HWY_INLINE int next_time() const { return next_time_; }
  HWY_INLINE void read(int time, ReadAhead& /*ahead*/) { calibrates(task_) ? list<true>(time) : list<false>(time); }
  HWY_INLINE void finish() const {}

 private:
  HWY_NOINLINE HWY_FLATTEN void decode_page(PageQueue& queue) const {
    const BlockDecoder decoder(task_, queue, queue.pages[queue.next_page].region());
    const std::size_t page = queue.next_page++;
    queue.drop_used_blocks();
    if (auto* dense = std::get_if<raw::DenseWalker>(&queue.walker)) {
      dense->walk(queue.pages, page, view_.bytes_of, decoder);
    } else if (auto* improved = std::get_if<raw::ImprovedWalker>(&queue.walker)) {
      improved->walk(queue.pages, page, view_.bytes_of, decoder);
    } else {
      std::get<raw::RowWalker>(queue.walker).walk(queue.pages, page, view_.bytes_of, decoder);
    }
    queue.sort_blocks();
  }

  template <bool Calibrates>
  HWY_NOINLINE HWY_FLATTEN void list(int time) {
    int count = 0;
    next_time_ = PageQueue::never;
    std::uint16_t* cells = task_.scratch.line_cells.reserve(task_.layout.width() + std::size_t{2} * slack);
    std::uint16_t* samples = task_.scratch.line_samples.reserve(task_.layout.width() + std::size_t{2} * slack);
    for (PageQueue& queue : task_.scratch.endpoints) {
      while (queue.next_page_time() <= time) decode_page(queue);
      while (queue.next_block_time() == time) {
        const PageQueue::Block block = queue.pop();
        if (count + block.count > task_.layout.width()) throw IrregularDigits();
        copy(queue.cells.data() + block.first, queue.samples.data() + block.first, block.count, cells + count,
             samples + count);
        count += block.count;
      }
      next_time_ = std::min(next_time_, queue.next_time());
    }
    Samples(0).store(cells + count);

    const Floats per_step = 1 / to_float(raw::steps_per_count(view_.index->format.value_or(raw::Format::link_dense)));
    DigitLister<Calibrates> lister(task_);
    for (int first = 0; first < count; first += Ints::count) {
      lister.add(load_widened(cells + first), to_float(load_widened(samples + first)) * per_step,
                 Ints::counting_from(first) < count, std::min<int>(count - first, Ints::count));
    }
    lister.finish(task_, time, count);
  }

  /// In large steps, since the end of such a loop is never predicted.
  static HWY_INLINE void copy(const std::uint16_t* cells, const std::uint16_t* samples, int count,
                              std::uint16_t* to_cells, std::uint16_t* to_samples) {
    for (int first = 0; first < count; first += slack) {
      DRIFTLINE_UNROLL
      for (int lane = 0; lane < slack; lane += Samples::count) {
        Samples::load(cells + first + lane).store(to_cells + first + lane);
        Samples::load(samples + first + lane).store(to_samples + first + lane);
      }
    }
  }

  const SweepTask& task_;
  const PageView& view_;
  int next_time_ = PageQueue::never;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
