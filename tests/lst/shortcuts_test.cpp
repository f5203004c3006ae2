// A shortcut may change the time, and never a result.
#include "lst/detector/connections.hpp"
#include "lst/rules/seed_match.hpp"
#include "lst/same_objects.hpp"
#include "lst/setup.hpp"

namespace driftline::lst {
namespace {

TEST(Shortcuts, ASeedWithLargeErrorsIsMatchedFarFromTheBeamLine) {
  const Fit<float> seed{.d0 = 0.1F, .curvature_variance = 1, .cot_variance = 1, .d0_variance = 0.01F, .z0_variance = 1};
  const Fit<float> chain{.d0 = 0.49F, .d0_variance = 1e-6F};
  ASSERT_TRUE(same_helix(chain, seed, 4));
  EXPECT_LE(chain.d0, impact_reach_of(seed, 4) + 4 * std::sqrt(chain.d0_variance));
}

TEST(Shortcuts, RingsHideNoConnection) {
  const Executor executor(1);
  const lst::Setup setup(builtin(), {}, {}, executor);
  const DetectorView& detector = setup.detector;
  for (const Cuts& cuts : {detector.cuts, detector.displaced_cuts}) {
    const Connector connector(builtin(), detector.layers.all(), cuts);
    for (ModuleId inner{0}; inner < detector.frames.rows.end(); inner = inner + 211) {
      std::vector<ModuleId> all;
      for (const ModuleId outer : detector.frames.rows) {
        if (connector.connects(inner, outer)) all.push_back(outer);
      }
      ASSERT_TRUE(connector.successors_of(inner) == all) << "module " << inner.value;
    }
  }
}

}  // namespace
}  // namespace driftline::lst
