#include "tpc/random_frames.hpp"

namespace driftline::tpc {
namespace {

TEST(TpcEquivalence, EveryFormAndOrderGivesTheReferenceResult) {
  Summary seen;
  // Reused, so that anything left over from the last frame would show.
  Result result;
  PackedResult packed;
  for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    Random random{seed};
    const Geometry geometry = random_geometry(random);
    const Settings settings = random_settings(random);
    const Calibration calibration = random_calibration(random, geometry);
    const bool labelled = random.chance(0.3);
    const Request request{.digit_states = random.chance(0.5)};
    const std::vector<Digits> orders = in_several_orders(random_digits(random, geometry), labelled, random);
    const bool packable = geometry.longest_row() <= PackedCluster::max_pads;

    const ClusterFinder reference(geometry, settings, calibration, {.backend = Backend::reference});
    const Result expected = reference.find(orders.back().view(), request);
    const PackedResult expected_packed = packable ? reference.find_packed(orders.front().view()) : PackedResult{};
    seen += packable ? expected_packed.summary : expected.summary;
    for (const Execution& execution : every_form()) {
      if (execution.backend == Backend::reference) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << name_of(execution));
      const ClusterFinder finder(geometry, settings, calibration, execution);
      for (const Digits& digits : orders) {
        finder.find_into(result, digits.view(), request);
        expect_same(result, expected);
      }
      if (!packable) continue;
      finder.find_into(packed, orders[seed % orders.size()].view());
      expect_same(packed, expected_packed);
    }
  }
  for (const std::size_t count : {seen.clusters, seen.noisy_pads, seen.suppressed_digits, seen.saturated_digits,
                                  seen.late_digits, seen.wrapped_clusters}) {
    EXPECT_GT(count, 100) << "the frames no longer cover every case: " << seen.text();
  }
}

}  // namespace
}  // namespace driftline::tpc
