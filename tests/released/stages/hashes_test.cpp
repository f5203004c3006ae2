#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "stage.hpp"

namespace released {
namespace {

using driftline::Backend;

std::map<std::string, std::vector<Stage>> pinned_runs(const std::string& engine) {
  std::map<std::string, std::vector<Stage>> runs;
  std::ifstream file(DRIFTLINE_STAGE_HASHES);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(engine)) continue;
    std::string run;
    Stage stage{};
    std::istringstream(line) >> run >> stage.name >> stage.count >> std::hex >> stage.hash;
    runs[run].push_back(stage);
  }
  return runs;
}

void expect_pinned(const std::string& engine, const std::vector<Run>& runs, bool all_of_them) {
  auto pinned = pinned_runs(engine);
  ASSERT_FALSE(runs.empty());
  ASSERT_TRUE(!all_of_them || runs.size() == pinned.size()) << runs.size() << " runs of " << pinned.size();
  for (const Run& run : runs) {
    const std::vector<Stage>& expected = pinned[run.name];
    ASSERT_EQ(run.stages.size(), expected.size()) << run.name << " in " << DRIFTLINE_STAGE_HASHES;
    const auto [found, wanted] = std::ranges::mismatch(run.stages, expected);
    if (found == run.stages.end()) continue;
    ADD_FAILURE() << run.name << ": the first stage that differs is " << found->name << ", with a count of "
                  << found->count << " where " << wanted->count << " is pinned";
  }
}

class StageHashes : public testing::TestWithParam<std::string> {
 protected:
  Backend backend = driftline::backend_named(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Released, StageHashes, testing::Values("cpu", "cuda-on-host", "reference"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(StageHashes, OfTracking) { expect_pinned("lst/", tracking_runs(backend), backend != Backend::reference); }
TEST_P(StageHashes, OfTheTpc) { expect_pinned("tpc/", tpc_runs(backend), true); }

}  // namespace
}  // namespace released
