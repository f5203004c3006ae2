#include "tpc/raw/block_writers.hpp"

#include <algorithm>

#include "driftline/tpc/raw/walk.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::tpc::raw {
namespace {

using Lines = std::span<const Line>;
/// No block of any format comes near the size of a page.
using Block = std::array<std::uint8_t, page_bytes>;

/// Appends values to a bit stream, and overwrites up to eight bytes past its end.
class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* place) : place_(place) {}

  void put(std::uint64_t value, unsigned bits) {
    pending_ |= value << pending_bits_;
    store(place_, pending_);
    pending_bits_ += bits;
    place_ += pending_bits_ / 8;
    pending_ >>= pending_bits_ / 8 * 8;
    pending_bits_ %= 8;
  }

  /// Returns the number of samples.
  int put(const Line& line, unsigned bits) {
    int count = 0;
    line.for_each([&](int /*place*/, std::uint16_t sample) {
      put(sample, bits);
      ++count;
    });
    return count;
  }

  [[nodiscard]] std::uint8_t* end() const { return place_ + (pending_bits_ + 7) / 8; }

 private:
  std::uint8_t* place_;
  std::uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

std::uint8_t* put_dense_link(const Line& line, unsigned link, std::uint8_t* place) {
  const auto masks = std::bit_cast<std::array<std::uint8_t, sizeof line.filled>>(line.filled);
  unsigned present = 0;
  for (int group = 0; group < dense::groups; ++group) present |= static_cast<unsigned>(masks[group] != 0) << group;
  const bool has_all = present == (1U << dense::groups) - 1;
  *place++ = link | (has_all ? dense::all_groups_flag : present >> 8 << dense::high_groups_shift);
  if (!has_all) *place++ = present % 256;
  for (int group = 0; group < dense::groups; ++group) {
    *place = masks[group];
    place += present >> group & 1;
  }
  return place;
}

void write_dense(Lines links, int first_link, std::int32_t time, PageWriter& writer) {
  Block block;
  std::uint8_t* place = &block[2];
  int named = 0;
  for (int link = 0; link < std::ssize(links); ++link) {
    if (links[link].empty()) continue;
    place = put_dense_link(links[link], first_link + link, place);
    ++named;
  }
  store(block.data(), static_cast<std::uint16_t>(named | writer.crossing_of(time) << DenseWalker::crossing_shift));
  BitWriter stream(place);
  int samples = 0;
  for (const Line& line : links) samples += stream.put(line, LinkBlock::bits);

  if (writer.room() == 0) writer.turn_page();
  writer.begin_block(time, samples);
  writer.append({block.data(), stream.end()});
}

void write_improved(const Line& line, int link, std::int32_t time, PageWriter& writer) {
  using Layout = ImprovedWalker;
  constexpr int per_half = Layout::samples_per_word / 2;
  std::array<std::uint64_t, std::size_t{2} * (1 + Layout::words_for(channels_per_link))> halves{line.filled[0],
                                                                                                line.filled[1]};
  int samples = 0;
  line.for_each([&](int /*channel*/, std::uint64_t sample) {
    halves[2 + samples / per_half] |= sample << samples % per_half * LinkBlock::bits;
    ++samples;
  });
  const int words = Layout::words_for(samples);
  const int length = (1 + words) * word_bytes;

  const Page& page = writer.page();
  if (page.blocks > 0 && (length > writer.room() || time - page.first_time > header::max_span)) writer.turn_page();
  writer.begin_block(time, samples);
  auto* block = reinterpret_cast<std::uint8_t*>(halves.data());
  const int crossing = writer.crossing_of(time) - page.first_crossing;
  store(block + Layout::crossing_place, static_cast<std::uint16_t>(crossing | words << Layout::length_shift));
  block[Layout::link_place] = static_cast<std::uint8_t>(link);
  block[Layout::marker_place] = Layout::marker;
  writer.append({block, block + length});
}

/// Returns the end of the list, which starts with its own length.
std::uint8_t* put_runs(const Line& row, std::uint8_t* list) {
  std::uint8_t* run = list - 1;
  int samples = 0;
  int next_pad = -1;
  row.for_each([&](int pad, std::uint16_t /*sample*/) {
    run[2] = static_cast<std::uint8_t>(pad);  // Kept only if a run starts here, which saves a branch.
    run += pad == next_pad ? 0 : 2;
    run[1] = static_cast<std::uint8_t>(++samples);
    next_pad = pad + 1;
  });
  *list = static_cast<std::uint8_t>((run + 1 - list) / 2);
  return run + 2;
}

void write_rows(Lines rows, std::int32_t time, PageWriter& writer) {
  const Page& page = writer.page();
  unsigned present = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) present |= static_cast<unsigned>(!rows[row].empty()) << row;
  const int count = std::popcount(present);

  Block block;
  std::array<int, max_endpoint_rows> starts{};
  int length = 2 * count;
  int samples = 0;
  for (int written = 0; const Line& row : rows) {
    if (row.empty()) continue;
    starts[written++] = length;
    BitWriter stream(put_runs(row, &block[length]));
    samples += stream.put(row, sample_bits(page.format));
    length = static_cast<int>(stream.end() - block.data());
  }

  // Blocks start at even positions, and a time bin without samples takes two bytes of zeros.
  const auto gap = [&] {
    return page.blocks == 0 ? 0 : writer.place() % 2 + 2 * (time - page.first_time - page.time_bins);
  };
  if (page.blocks > 0 && (time - page.first_time >= header::max_span || gap() + length > writer.room())) {
    writer.turn_page();
  }
  static constexpr std::array<std::uint8_t, std::size_t{2} * header::max_span> zeros{};
  writer.append(std::span(zeros).first(gap()));
  store(block.data(), static_cast<std::uint16_t>(present | page.endpoint << RowWalker::endpoint_shift));
  for (std::ptrdiff_t row = 1; row < count; ++row) {
    store(&block[2 * row], static_cast<std::uint16_t>(writer.place() + starts[row]));
  }
  writer.begin_block(time, samples);
  writer.append(std::span(block).first(length));
}

}  // namespace

void write_time_bin(const TimeBinImage& image, std::int32_t time, PageWriter& writer) {
  const Page& page = writer.page();
  const EndpointLayout& layout = endpoint_layout(page.region(), page.endpoint);
  const Lines lines = is_link_based(page.format)
                          ? image.lines(links_before[page.region()] + layout.first_link, layout.links)
                          : image.lines(layout.first_row, layout.rows);
  if (std::ranges::all_of(lines, &Line::empty)) return;
  if (page.format == Format::link_dense) {
    write_dense(lines, layout.first_link, time, writer);
  } else if (page.format == Format::link_improved) {
    for (int link = 0; link < layout.links; ++link) {
      if (!lines[link].empty()) write_improved(lines[link], layout.first_link + link, time, writer);
    }
  } else {
    write_rows(lines, time, writer);
  }
}

}  // namespace driftline::tpc::raw
