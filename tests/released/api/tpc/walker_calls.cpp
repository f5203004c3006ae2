#include "checks.hpp"
#include "driftline/tpc/raw_blocks.hpp"
#include "driftline/tpc/raw_bytes.hpp"
#include "driftline/tpc/raw_dense_link.hpp"
#include "driftline/tpc/raw_dense_walker.hpp"
#include "driftline/tpc/raw_improved_walker.hpp"
#include "driftline/tpc/raw_row_walker.hpp"
#include "driftline/tpc/raw_walk.hpp"

namespace released {
namespace {

namespace raw = tpc::raw;
using Dense = raw::DenseWalker;
using Improved = raw::ImprovedWalker;

static_assert(raw::sample_slack >= 64 && raw::LinkBlock::bits == 12 && raw::packed_bytes(3, 12) == 5);
static_assert(raw::dense::link_bits == 0x1F && raw::dense::all_groups_flag == 0x20 &&
              raw::dense::high_groups_shift == 6 && raw::dense::groups == 10 && raw::dense::max_link_bytes == 12 &&
              raw::dense::spreads[2].places == 0xFF00);
static_assert(Dense::crossing_shift == 4 && Dense::max_block_bytes == 1322 && Dense::reach >= 1386 &&
              raw::RowWalker::endpoint_shift == 15);
static_assert(Improved::word_bytes == 16 && Improved::samples_per_word == 10 && Improved::crossing_place == 10 &&
              Improved::length_shift == 12 && Improved::link_place == 13 && Improved::marker_place == 15 &&
              Improved::marker == 0xFC && Improved::words_for(11) == 2);

[[gnu::used]] void use(std::uint8_t* bytes, const std::uint8_t*& place, std::uint64_t bits, int number) {
  raw::store(bytes, bits);
  gives<std::uint16_t>(raw::load<std::uint16_t>(place));
  gives<int>(raw::packed_sample(place, number, number));
  gives<raw::LinkChannels>(raw::LinkChannels::of(1U, bits, std::uint16_t{1}));
  gives<raw::LinkChannels>(raw::dense::read_link(place));
  gives<std::uint64_t>(raw::dense::Spread::to(1U)(bits));
}

[[gnu::used]] void use(std::span<const raw::Page> pages, const raw::EndpointLayout& layout, raw::Bytes bytes,
                       std::int32_t time) {
  const auto load = [&](const raw::Page&) { return bytes; };
  const auto visit = [](const auto& block) { gives<int>(block.count); };
  Dense(layout).walk(pages, 0, load, visit);
  Improved(layout).walk(pages, 0, load, visit);
  raw::RowWalker(layout).walk(pages, 0, load, visit);
  raw::with_walker(pages[0], [&](auto walker) { walker.walk(pages, 0, load, visit); });
  raw::walk_pages(pages, load, visit);
  raw::walk_times(pages, time, time, load, visit);
  gives<std::size_t>(raw::first_page_reaching(pages, time));
  gives<raw::Page>(Dense::page_after(pages, 0));
  gives<raw::Bytes>(raw::whole_page(pages[0], bytes));
  raw::LinkLedger(layout).enter(pages[0], 0, time, 1U);
  raw::require_stated_samples(pages[0], 1);
  raw::refuse_block(pages[0], 1, std::string_view("cause"));
}

}  // namespace
}  // namespace released
