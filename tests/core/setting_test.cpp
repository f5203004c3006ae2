#include "driftline/tpc/settings.hpp"
#include "support.hpp"

namespace driftline {
namespace {

TEST(Settings, TakeEitherNameInAnyCase) {
  tpc::Settings settings;
  assign(describe(settings), "cfQMaxCutoff", "7");
  assign(describe(settings), "TIME_SHIFT", " -1.5");
  assign(describe(settings), "noisyPadsQuickCheck", "0");
  assign(describe(settings), "disableTPCNoisyPadFilter", "True");
  assign(describe(settings), "cfEdgeTwoPads", "false");
  EXPECT_EQ(settings.q_max_cutoff, 7);
  EXPECT_EQ(settings.time_shift, -1.5F);
  EXPECT_FALSE(settings.noisy_first_fragment_only);
  EXPECT_TRUE(settings.disable_noisy_pad_filter);
  EXPECT_EQ(settings.edge_rule, tpc::EdgeRule::one_pad);
}

TEST(Settings, RefuseWhatTheyCannotHold) {
  tpc::Settings settings;
  for (const char* value : {"256", "-1", "2.5", "nan", "true", "", "3x"}) {
    EXPECT_THAT([&] { assign(describe(settings), "cfQMaxCutoff", value); }, refuses_with("an integer from 0 to 255"));
  }
  EXPECT_THAT([&] { assign(describe(settings), "cfQMaxCutof", "3"); }, refuses_with("nearest name is cfQMaxCutoff"));
  EXPECT_THAT([] { tpc::check({.fragment_length = 1002}); }, refuses_with("multiple of 4"));
  EXPECT_THAT([] { tpc::check({.q_tot_cutoff = 300}); }, refuses_with("cfQTotCutoff"));
}

}  // namespace
}  // namespace driftline
