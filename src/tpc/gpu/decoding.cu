#include "gpu/launch.hpp"
#include "tpc/gpu/dense_parser.hpp"
#include "tpc/gpu/page_parser.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// A block parses a page into groups of samples. It then takes those in rounds: a thread lists the channels of a group,
/// and a thread unpacks each sample.
struct DecodePage {
  static constexpr int threads = 128;
  static constexpr int resident_blocks = 8;  // As many as fit the shared memory of an H100.
  using PageBlock = gpu::Block<threads>;

  struct alignas(2) SampleSource {
    std::uint8_t group;    ///< In its round.
    std::uint8_t channel;  ///< Or pad, counted from the group's first.
  };
  struct Shared {
    /// A dense block's headers are read before its end is checked.
    PageWord words[(raw::page_bytes + 2 * raw::DenseWalker::max_block_bytes) / sizeof(PageWord)];
    SampleGroup groups[threads];
    SampleSource sources[raw::page_bytes * 8 / raw::sample_bits(raw::Format::row_10bit)];
    PageTotals totals;
  };
  static_assert((raw::page_bytes + raw::DenseWalker::max_block_bytes) * 8 / raw::LinkBlock::bits <=
                sizeof(Shared::sources) / sizeof(SampleSource));

  Piece piece;
  Pages pages;
  Span<SampleGroup> groups;
  Span<std::uint32_t> ledger;
  Span<CellRange> cells;
  Span<std::uint16_t> rows;
  Span<std::uint16_t> pads;
  Span<std::int32_t> times;
  Span<float> charges;

  /// A faulty page has no groups.
  [[nodiscard]] DRIFTLINE_RULE PageTotals parse(const PageBlock& block, const LoadedPage& loaded,
                                                Shared& shared) const {
    const raw::Page& page = loaded.task.page;
    const auto report = [&](bool parsed, const PageTotals& totals, const CellRange& range) {
      const bool sound = parsed && (page.cut_block_lost || totals.digits == int{page.samples});
      if (!sound) gpu::post(piece.count().faults, 1U);
      gpu::atomic_add(piece.count().decoded_digits, totals.digits_in_piece);
      cells[block.index] = range;
      shared.totals = sound ? totals : PageTotals{};
    };
    if (page.format == raw::Format::link_dense) {
      gpu::in_first_warp(block, [&] {
        DenseParser parser(loaded);
        const bool parsed = parser.parse();
        gpu::Warp::once([&] { report(parsed, parser.totals, {}); });
      });
    } else {
      block.for_each(1, [&](int /*thread*/) {
        PageParser parser(loaded);
        const bool parsed = parser.parse();
        report(parsed, parser.totals, parser.cells);
      });
    }
    return block.read(shared.totals);
  }

  DRIFTLINE_RULE void unpack(const PageBlock& block, const LoadedPage& loaded, Span<const SampleGroup> round,
                             Shared& shared) const {
    const raw::Format format = loaded.task.page.format;
    block.for_each(round.size(), [&](int number) {
      const SampleGroup group = round[number];
      shared.groups[number] = group;
      group.for_each_channel(loaded.bytes, raw::is_link_based(format), [&](int digit, int channel) {
        shared.sources[digit] = {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(channel)};
      });
    });

    const int bits = raw::sample_bits(format);
    // The improved format leaves four bits free after every five samples.
    const int gap = format == raw::Format::link_improved ? 4 : 0;
    const float step = 1 / to_float(raw::steps_per_count(format));
    const int first = round[0].first_digit;
    const int first_of_page = loaded.task.first_digit;
    block.for_each(round[round.size() - 1].end_digit() - first, [&](int index) {
      const SampleSource source = shared.sources[first + index];
      const SampleGroup group = shared.groups[source.group];
      const unsigned sample = first + index - group.first_digit;
      const unsigned bit = group.first_bit + sample * bits + sample / 5 * gap;
      const int address = group.first_address + source.channel;
      const int digit = first_of_page + first + index;
      const bool is_mapped = raw::is_link_based(format);
      const int row = is_mapped ? pages.channel_rows[address] : address / SampleGroup::row_addresses;
      const int pad = is_mapped ? pages.channel_pads[address] : address % SampleGroup::row_addresses;
      rows[digit] = static_cast<std::uint16_t>(row);
      pads[digit] = static_cast<std::uint16_t>(pad);
      times[digit] = group.time;
      charges[digit] = to_float(loaded.two_bytes(static_cast<int>(bit / 8)) >> bit % 8 & ((1 << bits) - 1)) * step;
    });
  }

  DRIFTLINE_RULE void operator()(const PageBlock& block, Shared& shared) const {
    const PageTask& task = pages.tasks[block.index];
    const Span<const PageWord> words = pages.words.part(task.first_word, task.words());
    block.for_each(words.size(), [&](int word) { shared.words[word] = words[word]; });
    const LoadedPage loaded{piece, task, reinterpret_cast<const std::uint8_t*>(shared.words),
                            groups.part(task.first_group, task.most_groups()), ledger};
    const PageTotals totals = parse(block, loaded, shared);
    for (int first = 0; first < totals.groups; first += threads)
      unpack(block, loaded, loaded.groups.part(first, minimum(totals.groups - first, int{threads})), shared);
    block.for_each(task.page.samples - totals.digits,
                   [&](int unused) { times[task.first_digit + totals.digits + unused] = -1; });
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
