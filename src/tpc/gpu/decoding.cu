#include "gpu/launch.hpp"
#include "tpc/gpu/page_parser.hpp"

namespace driftline::tpc::on_gpu {
namespace {

struct DecodePage {
  static constexpr int threads = 64;
  static constexpr int resident_blocks = 1;
  struct Shared {
    /// A dense block's headers are read before its end is checked.
    PageWord words[(raw::page_bytes + 2 * raw::DenseWalker::max_block_bytes) / sizeof(PageWord)];
    int groups;
    int digits;
  };

  Piece piece;
  Pages pages;
  Span<SampleGroup> groups;
  Span<std::uint32_t> ledger;
  Span<CellRange> cells;
  Span<std::uint16_t> rows;
  Span<std::uint16_t> pads;
  Span<std::int32_t> times;
  Span<float> charges;

  DRIFTLINE_RULE void unpack(const PageTask& task, const std::uint8_t* bytes, SampleGroup group) const {
    const raw::Format format = task.page.format;
    const int bits = raw::sample_bits(format);
    for (int sample = 0; sample < int{group.count}; ++sample) {
      // The improved format leaves four bits free after every five samples.
      const int bit = group.first_bit + sample * bits + (format == raw::Format::link_improved ? sample / 5 * 4 : 0);
      const int value = (bytes[bit / 8] | bytes[bit / 8 + 1] << 8) >> bit % 8 & ((1 << bits) - 1);
      const int digit = task.first_digit + group.first_digit + sample;
      times[digit] = group.time;
      charges[digit] = to_float(value) / to_float(raw::steps_per_count(format));
      if (!raw::is_link_based(format)) {
        rows[digit] = group.row;
        pads[digit] = static_cast<std::uint16_t>(group.first + sample);
        continue;
      }
      if (group.low_channels == 0) {
        group.low_channels = group.high_channels;
        group.first += 64;
      }
      const int channel = group.first + lowest_bit(group.low_channels);
      group.low_channels &= group.low_channels - 1;
      rows[digit] = pages.channel_rows[channel];
      pads[digit] = pages.channel_pads[channel];
    }
  }

  DRIFTLINE_RULE void operator()(const gpu::Block<threads>& block, Shared& shared) const {
    const PageTask task = pages.tasks[block.index];
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(shared.words);
    const Span<SampleGroup> own = groups.part(task.first_group, task.most_groups());
    block.for_each(task.words(), [&](int word) { shared.words[word] = pages.words[task.first_word + word]; });
    block.for_each(1, [&](int /*thread*/) {
      PageParser parser(piece, task, bytes, own, ledger);
      const bool sound = parser.parse();
      if (!sound) gpu::post(piece.count().faults, 1U);
      gpu::atomic_add(piece.count().decoded_digits, parser.digits_in_piece);
      cells[block.index] = parser.cells;
      shared.groups = sound ? parser.groups : 0;
      shared.digits = sound ? parser.digits : 0;
    });
    block.for_each(block.read(shared.groups), [&](int group) { unpack(task, bytes, own[group]); });
    const int digits = block.read(shared.digits);
    block.for_each(task.page.samples - digits, [&](int unused) { times[task.first_digit + digits + unused] = -1; });
  }
};

}  // namespace

DigitColumns decode(gpu::Queue& queue, const Piece& piece, const Pages& pages) {
  const DecodePage kernel{piece,
                          pages,
                          queue.allocate<SampleGroup>(pages.groups),
                          queue.zeros<std::uint32_t>(std::size_t{slab_bins} * raw::regions * piece.slabs.size()),
                          queue.allocate<CellRange>(pages.tasks.size()),
                          queue.allocate<std::uint16_t>(pages.digits),
                          queue.allocate<std::uint16_t>(pages.digits),
                          queue.allocate<std::int32_t>(pages.digits),
                          queue.allocate<float>(pages.digits)};
  gpu::for_each_block(queue, pages.tasks.size(), kernel);
  // An endpoint's row-based pages must go on where the one before ended.
  gpu::for_each(queue, pages.tasks.size(), [=] DRIFTLINE_HOST_DEVICE(int page) {
    if (kernel.cells[page].first < 0) return;
    int earlier = page - 1;
    while (earlier >= 0 && kernel.cells[earlier].first < 0) --earlier;
    if (earlier >= 0 && pages.tasks[earlier].layout.first_row == pages.tasks[page].layout.first_row &&
        kernel.cells[earlier].end > kernel.cells[page].first)
      gpu::post(piece.count().faults, 1U);
  });
  return {kernel.rows, kernel.pads, kernel.times, kernel.charges, true};
}

}  // namespace driftline::tpc::on_gpu
