// Pages straight into the finder, and frames piece by piece, against whole frames of digits.
#include <map>
#include <set>

#include "driftline/tpc/cluster_stream.hpp"
#include "tpc/random_frames.hpp"
#include "tpc/raw_support.hpp"

namespace driftline::tpc {
namespace {

/// Clusters with their labels by sector and row, in an order that does not depend on how they arrived.
struct Collected {
  std::map<std::pair<int, int>, std::multiset<std::pair<std::array<std::int64_t, 7>, std::vector<Label>>>> rows;
  std::set<Pad> noisy_pads;
  Summary summary;

  void add(const Result& result) {
    for (const auto& row : result.rows) {
      for (std::size_t i = 0; i < row.clusters.size(); ++i) {
        const Cluster& c = row.clusters[i];
        const auto labels = row.labels.offsets.empty() ? std::span<const Label>{} : row.labels[i];
        rows[{row.sector, row.row}].insert(
            {{c.time_packed, c.pad_packed, c.q_max, c.q_tot, c.sigma_time_packed, c.sigma_pad_packed, c.flags},
             {labels.begin(), labels.end()}});
      }
    }
    noisy_pads.insert(result.noisy_pads.begin(), result.noisy_pads.end());
    summary += result.summary;
  }

  void expect_equal_to(const Result& whole) const {
    Collected expected;
    expected.add(whole);
    EXPECT_TRUE(summary == expected.summary) << summary.text() << " instead of " << expected.summary.text();
    EXPECT_TRUE(noisy_pads == expected.noisy_pads);
    EXPECT_TRUE(rows == expected.rows);
  }
};

DigitView piece_of(const DigitView& all, std::size_t first, std::size_t count) {
  return {all.sector.subspan(first, count),
          all.row.subspan(first, count),
          all.pad.subspan(first, count),
          all.time.subspan(first, count),
          all.charge.subspan(first, count),
          all.has_labels() ? all.label_offsets.subspan(first, count + 1) : all.label_offsets,
          all.labels};
}

TEST(TpcStream, PiecesOfDigitsGiveTheWholeFramesClusters) {
  std::size_t before_the_end = 0;
  for (std::uint32_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, 77};
    const Geometry geometry = random_geometry(random);
    const Networks networks = seed % 5 == 0 && geometry.longest_row() < 4096 ? Networks::shipped() : Networks{};
    const ClusterFinder finder(geometry, networks.adapt(random_settings(random)), random_calibration(random, geometry),
                               {}, networks);
    const Digits digits = in_several_orders(random_digits(random, geometry), seed % 2 == 0, random).back();
    ClusterStream stream(finder);
    Collected collected;
    for (std::size_t first = 0, count = 0; first < digits.size(); first += count) {
      count = std::min<std::size_t>(random.below(300), digits.size() - first);
      collected.add(stream.add_digits(piece_of(digits.view(), first, count)));
    }
    before_the_end += collected.summary.clusters;
    collected.add(stream.finish());
    collected.expect_equal_to(finder.find(digits.view()));
  }
  EXPECT_GT(before_the_end, 3000);
}

TEST(TpcStream, TimeMustNotFall) {
  ClusterStream stream{ClusterFinder(Geometry::alice())};
  EXPECT_TRUE(stream.add_digits(raw::digits_of({{3, 50, 0, 0, 9.0F}}).view()).rows.empty());
  EXPECT_THAT([&] { return stream.add_digits(raw::digits_of({{4, 7, 0, 0, 9.0F}, {3, 49, 0, 0, 9.0F}}).view()); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("digit 1 of this piece has time 49")));
}

class PagesIntoTheFinder : public raw::EveryFormat {
 protected:
  /// A crowded patch, a sparse one across three orbits, and a late one after a gap.
  static raw::Listed frame(Random& random) {
    raw::Listed list;
    for (const raw::Patch& patch : {raw::Patch{3, random.below(150), 2, 0, 260, 0.7},
                                    {9, 0, 152, 400, 520, 0.001},
                                    {9, random.below(140), 12, 3000, 40, 0.2}})
      std::ranges::copy(raw::random_digits(GetParam(), patch, random.below(1000)), std::back_inserter(list));
    return list;
  }

  static Calibration calibration_of(Random& random) {
    Calibration calibration = random_calibration(random, Geometry::alice());
    for (PadValue& gain : calibration.gains) gain.pad.sector = 3;
    for (PadValue& pedestal : calibration.pedestals) pedestal.pad.sector = 9;
    return calibration;
  }
};

TEST_P(PagesIntoTheFinder, GiveTheClustersOfTheirDigits) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, static_cast<std::uint64_t>(GetParam())};
    const raw::Listed list = frame(random);
    const raw::File file = raw::encoded(list, {GetParam(), 5, true});
    const raw::PageIndex index = raw::index_pages(file);
    const Networks networks = seed == 0 ? Networks::shipped() : Networks{};
    const Settings settings = networks.adapt(random_settings(random));
    const Calibration calibration = calibration_of(random);
    const Result expected = ClusterFinder(Geometry::alice(), settings, calibration, {}, networks)
                                .find(raw::digits_of(list).view(), {.digit_states = true});
    std::vector<Execution> forms;
    for (const std::string& name : instruction_sets()) forms.push_back({Backend::cpu, 1 + random.below(2), name});
    if (seed == 1) forms.push_back({Backend::reference});
    for (const Execution& execution : forms) {
      Result found;
      ClusterFinder(Geometry::alice(), settings, calibration, execution, networks)
          .find_in_pages(found, {&index, raw::pages_in(file), &raw::test_map()}, {.digit_states = true});
      expect_same(found, expected);
    }
  }
}

TEST_P(PagesIntoTheFinder, MayComeAnOrbitAtATime) {
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, 9, static_cast<std::uint64_t>(GetParam())};
    const raw::Listed list = frame(random);
    const ClusterFinder finder(Geometry::alice(), random_settings(random));
    raw::Encoder encoder({GetParam(), 5, true}, &raw::test_map());
    ClusterStream stream(finder, {.first_orbit = 5}, raw::test_map());
    Collected collected;
    for (int orbit = 0; orbit < 8; ++orbit) {
      raw::Listed piece;
      std::ranges::copy_if(list, std::back_inserter(piece),
                           [&](const auto& digit) { return raw::orbit_of(std::get<1>(digit)) == orbit; });
      collected.add(stream.add_pages(encoder.encode(raw::digits_of(piece).view())));
    }
    EXPECT_GT(collected.summary.digits, 0);
    collected.add(stream.finish());
    collected.expect_equal_to(finder.find(raw::digits_of(list).view()));
  }
}

TEST_P(PagesIntoTheFinder, AreRefusedExactlyWhenTheDecoderRefusesThem) {
  Random random{3, static_cast<std::uint64_t>(GetParam())};
  const raw::File sound = raw::encoded(raw::random_digits(GetParam(), {3, 0, 8, 0, 300, 0.1}), {GetParam(), 0, true});
  const ClusterFinder finder(Geometry::alice());
  int refusals = 0;
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    raw::File file = sound;
    file[random.below(static_cast<int>(file.size()))] ^= 1 << random.below(8);
    const auto summary_by = [&](auto find) -> std::optional<Summary> {
      try {
        return find().summary;
      } catch (const raw::PageError&) {
        return std::nullopt;
      }
    };
    const auto expected = summary_by([&] { return finder.find(raw::decode(file, &raw::test_map()).digits.view()); });
    refusals += expected ? 0 : 1;
    EXPECT_TRUE(expected == summary_by([&] {
                  const raw::PageIndex index = raw::index_pages(file);
                  Result found;
                  finder.find_in_pages(found, {&index, raw::pages_in(file), &raw::test_map()});
                  return found;
                }));
  }
  EXPECT_GT(refusals, 0);
}

INSTANTIATE_TEST_SUITE_P(Tpc, PagesIntoTheFinder, raw::EveryFormat::formats(), raw::EveryFormat::name);

}  // namespace
}  // namespace driftline::tpc
