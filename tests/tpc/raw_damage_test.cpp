#include <format>

#include "tpc/raw_invariants.hpp"
#include "tpc/raw_support.hpp"

namespace driftline::tpc::raw {
namespace {

using testing::HasSubstr;
constexpr Settings skipping{.skip_bad_pages = true};

/// A file whose first endpoint fills several pages of one orbit. The third page is the one to be damaged.
class Damage : public EveryFormat {
 protected:
  Listed digits = random_digits(GetParam(), {.rows = 17, .time_bins = 110, .occupancy = 0.4});
  File file = encoded(digits, {GetParam(), 100});
  std::vector<Page> pages = pages_of(file);
  Page victim = pages[2];
  int header = GetParam() == Format::link_dense ? victim.used - 16 : rdh_bytes;

  [[nodiscard]] File without_victim() const {
    std::vector<Page> others = pages;
    others.erase(others.begin() + 2);
    return file_of(file, others);
  }

  void expect_victim_refused(const File& damaged, const std::string& cause) const {
    SCOPED_TRACE(cause);
    const Decoded result = decode(damaged, &test_map(), skipping);
    EXPECT_TRUE(listed(result.digits.view()) == decoded(without_victim(), skipping));
    ASSERT_EQ(result.report.bad_pages.size(), 1);
    const PageFault& fault = result.report.bad_pages[0];
    EXPECT_EQ(fault.offset, victim.offset);
    EXPECT_THAT(fault.cause, HasSubstr(cause));
    EXPECT_EQ(result.report.lost_blocks.size(), pages[1].spills ? 1 : 0);
    EXPECT_THAT(result.report.warnings(), testing::Contains(fault.text()));
    EXPECT_THAT([&] { decoded(damaged); }, refuses_with(fault.text()));
  }

  template <class T = std::uint8_t>
  void expect_refused_with(int place, std::int64_t value, const std::string& cause) const {
    File damaged = file;
    store(&damaged[victim.offset + place], static_cast<T>(value));
    expect_victim_refused(damaged, cause);
  }
};
INSTANTIATE_TEST_SUITE_P(Raw, Damage, EveryFormat::formats(), EveryFormat::name);

TEST_P(Damage, InTheRdh) {
  expect_refused_with(0, 5, "no RDH of version 6 or 7");
  expect_refused_with(1, 32, "the size 32");
  expect_refused_with(2, 20, "link id 20");
  expect_refused_with<std::uint16_t>(2, 360 << 7 | victim.link_id, "CRUs 0 to 359");
  expect_refused_with<std::uint16_t>(8, 64, "the offset to the next page");
  expect_refused_with<std::uint16_t>(10, 65535, "claims to use 65535 bytes");
  expect_refused_with<std::uint16_t>(10, 68, "no room for a page header");
  expect_refused_with<std::uint32_t>(20, 99, "before the frame's first");
  expect_refused_with<std::uint32_t>(20, 102, "out of order");
  expect_refused_with<std::uint32_t>(20, 2'000'000'000, "a frame ends by 2000000000");
}

TEST_P(Damage, InThePageHeader) {
  expect_refused_with(header, 5, "version is 5");
  expect_refused_with(header + 2, 31, "names CRU 31");
  expect_refused_with<std::uint16_t>(header + 4, 0, "out of order");
  expect_refused_with<std::uint16_t>(header + 6, victim.samples + 1, "samples, but the blocks hold");
  if (!is_link_based(GetParam())) {
    expect_refused_with(header, 3 - static_cast<int>(GetParam()), "in a frame of");
    expect_refused_with(header + 1, 255, "runs past the end");
    return;
  }
  expect_refused_with(header, 2, "version 2 goes with link id 15");
  expect_refused_with(header + 1, 0, "outside the time bins");
  expect_refused_with(header + 15, 0, "instead of 0xfd");
  expect_refused_with<std::uint16_t>(header + 8, 65535, "the first block must start");
  expect_refused_with<std::uint16_t>(header + 10, 65535, "of 65535");
}

TEST_P(Damage, InABlock) {
  const int block = victim.payload_begin;
  if (GetParam() == Format::link_dense) {
    const int first_link = file[victim.offset + block + 2];
    expect_refused_with(block, 15, "more links than an endpoint");
    expect_refused_with(block + 2, first_link + 1, "names a link twice");
    expect_refused_with(block + 2, first_link + 31, "does not have");
  } else if (GetParam() == Format::link_improved) {
    expect_refused_with(block + 11, 0xF0, "a length unlike");
    expect_refused_with(block + 13, 200, "does not have");
    expect_refused_with(block + 15, 0, "does not end in 0xfc");
  } else {
    expect_refused_with(block + 1, 0x80, "the other endpoint");
    expect_refused_with(block + 1, 0x01, "a row that this endpoint does not have");
    expect_refused_with<std::uint16_t>(block + 2, 9000, "lists a row where none starts");
    expect_refused_with(block + 16, 0, "without pads");
    expect_refused_with(block + 18, 0, "empty or overlap");
  }
}

TEST_P(Damage, ByTruncation) {
  for (const int kept : {1, 63, 64, 4000, 8191}) {
    const File cut(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(victim.offset) + kept);
    const auto message =
        std::format("page at byte 16384 (CRU {}): truncated after {} of", kept < 4 ? "unknown" : "30", kept);
    EXPECT_THAT([&] { decoded(cut); }, refuses_with(message));
    EXPECT_TRUE(decoded(cut, skipping) == decoded(file_of(file, std::span(pages).first(2)), skipping));
  }
}

TEST_P(Damage, ByAMissingPageIsReported) {
  const Decoded result = decode(without_victim(), &test_map(), skipping);
  EXPECT_EQ(result.report.missing_pages, 1);
  EXPECT_THAT(result.report.bad_pages, testing::IsEmpty());
  EXPECT_THAT(result.report.warnings(), testing::Contains(HasSubstr("lack 1 page")));
  EXPECT_TRUE(std::ranges::includes(digits, listed(result.digits.view())));
  const std::size_t also_lost = digits.size() - result.digits.size() - victim.samples;
  if (GetParam() != Format::link_dense) {
    EXPECT_EQ(also_lost, 0);
    return;
  }
  EXPECT_THAT(also_lost, testing::AllOf(testing::Gt(0), testing::Le(8 * channels_per_link)));
  EXPECT_THAT([&] { decoded(without_victim()); }, refuses_with("byte 8192 (CRU 30): its last block goes on"));
  EXPECT_EQ(index_pages(file_of(file, std::span(pages).subspan(1))).report.missing_pages, 1);
}

TEST_P(Damage, ByARepeatedPageDoublesNoDigit) {
  const Listed few = random_digits(GetParam(), {.time_bins = 2});
  const File once = encoded(few, {GetParam()});
  File twice = once;
  twice.insert(twice.end(), once.begin(), once.begin() + page_bytes);
  EXPECT_THAT([&] { decoded(twice); }, refuses_with(std::format("byte {} (CRU 30): block 1 of", once.size())));
  EXPECT_TRUE(decoded(twice, skipping) == few);
}

TEST_P(Damage, ByStrayBytesCostsNoPage) {
  File compact = encoded(digits, {GetParam(), 100, true});
  compact.insert(compact.begin() + static_cast<std::ptrdiff_t>(pages_of(compact)[2].offset), 8190, 7);
  const Decoded result = decode(compact, &test_map(), skipping);
  EXPECT_TRUE(listed(result.digits.view()) == digits);
  EXPECT_EQ(result.report.bad_pages.size(), 1);
}

TEST_P(Damage, AtRandomBreaksNoInvariant) {
  const File sound = file_of(file, std::span(pages).first(2));
  std::mt19937 random(static_cast<unsigned>(GetParam()));
  for (int trial = 0; trial < 200; ++trial) {
    File damaged = sound;
    // Half of the hits go to the headers, which lie around the boundary between the pages.
    const std::size_t place = trial % 2 == 0 ? random() % sound.size() : page_bytes - 16 + random() % 128;
    damaged[place] ^= 1U << random() % 8;
    ASSERT_EQ(broken_invariant(damaged, test_map()), std::nullopt) << "trial " << trial;
  }
}

TEST_P(Damage, IsNotSeenByAWalkerThatStartsLater) {
  const PageIndex index = index_pages(file);
  const std::span stream = index.streams[60];
  std::fill_n(file.begin(), victim.offset, 0xFF);
  int samples = 0;
  walk_pages(stream.subspan(2), pages_in(file), [&](const auto& block) { samples += block.count; });
  for (const Page& page : stream.subspan(2)) samples -= page.samples;
  EXPECT_GT(stream.size(), 3);
  EXPECT_EQ(samples, 0);
}

}  // namespace
}  // namespace driftline::tpc::raw
