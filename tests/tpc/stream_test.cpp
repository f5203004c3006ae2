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
  for (std::uint32_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, 77};
    const Geometry geometry = random_geometry(random);
    const Networks networks = seed % 5 == 0 && geometry.longest_row() < 4096 ? Networks::shipped() : Networks{};
    const Settings settings = seed < 80 ? random_settings(random) : with_random_stages(random_settings(random), random);
    const ClusterFinder finder(geometry, networks.adapt(settings), random_calibration(random, geometry),
                               seed % 3 == 0 ? gpu_forms().back() : Execution{}, networks);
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
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, static_cast<std::uint64_t>(GetParam())};
    const raw::Listed list = frame(random);
    const raw::File file = raw::encoded(list, {GetParam(), 5, true});
    const raw::PageIndex index = raw::index_pages(file);
    const Networks networks = seed == 0 ? Networks::shipped() : Networks{};
    Settings settings = networks.adapt(random_settings(random));
    if (seed >= 4) settings = with_random_stages(settings, random);
    const Calibration calibration = calibration_of(random);
    const Result expected = ClusterFinder(Geometry::alice(), settings, calibration, {}, networks)
                                .find(raw::digits_of(list).view(), {.digit_states = true});
    std::vector<Execution> forms = gpu_forms();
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
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed, 9, static_cast<std::uint64_t>(GetParam())};
    const raw::Listed list = frame(random);
    Settings settings = random_settings(random);
    if (seed >= 3) {
      settings = with_random_stages(settings, random);
      settings.fragment_length = 100;  // A longer one of rebinned time would hold the whole frame back.
    }
    const ClusterFinder finder(Geometry::alice(), settings, {}, seed == 0 ? gpu_forms().back() : Execution{});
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
  const ClusterFinder on_gpu(Geometry::alice(), {}, {}, gpu_forms().back());
  const std::vector<raw::Page> pages = raw::pages_of(sound);
  int refusals = 0;
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    raw::File file = sound;
    // Every other time among the first headers of a page, where few bytes are samples.
    const raw::Page& page = pages[random.below(static_cast<int>(pages.size()))];
    file[page.offset + random.below(trial % 2 == 0 ? page.used : std::min<int>(page.used, 140))] ^= 1
                                                                                                    << random.below(8);
    const auto outcome_of = [&](auto find) -> std::string {
      try {
        return find().summary.text();
      } catch (const raw::PageError& error) {
        return error.what();
      }
    };
    const std::string expected =
        outcome_of([&] { return finder.find(raw::decode(file, &raw::test_map()).digits.view()); });
    refusals += expected.starts_with("page at") ? 1 : 0;
    for (const ClusterFinder* form : {&finder, &on_gpu}) {
      EXPECT_EQ(expected, outcome_of([&] {
                  const raw::PageIndex index = raw::index_pages(file);
                  Result found;
                  form->find_in_pages(found, {&index, raw::pages_in(file), &raw::test_map()});
                  return found;
                }));
    }
  }
  EXPECT_GT(refusals, 5);
}

TEST_P(PagesIntoTheFinder, MayBeLostRepeatedOrDamagedOnTheGpuToo) {
  Random random{4, static_cast<std::uint64_t>(GetParam())};
  const raw::File sound = raw::encoded(raw::random_digits(GetParam(), {3, 0, 8, 0, 200, 0.4}), {GetParam(), 0, true});
  const std::array finders{ClusterFinder(Geometry::alice()),
                           ClusterFinder(Geometry::alice(), {}, {}, gpu_forms().back())};
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<raw::Page> pages = raw::pages_of(sound);
    const auto chosen = pages.begin() + random.below(static_cast<int>(pages.size()));
    trial % 3 == 0 ? pages.erase(chosen) : pages.insert(chosen, raw::Page(*chosen));
    const raw::File file = raw::file_of(sound, pages);
    std::array<Result, 2> found;
    std::array<std::string, 2> errors;
    for (std::size_t form = 0; form < 2; ++form) {
      try {
        const raw::PageIndex index = raw::index_pages(file, {.skip_bad_pages = trial % 3 != 1});
        finders[form].find_in_pages(found[form], {&index, raw::pages_in(file), &raw::test_map()});
      } catch (const raw::PageError& error) {
        errors[form] = error.what();
      }
    }
    EXPECT_EQ(errors[1], errors[0]);
    if (errors[0].empty()) expect_same(found[1], found[0]);
  }
}

INSTANTIATE_TEST_SUITE_P(Tpc, PagesIntoTheFinder, raw::EveryFormat::formats(), raw::EveryFormat::name);

}  // namespace
}  // namespace driftline::tpc
