#include "driftline/lst/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numbers>
#include <random>
#include <set>

#include "support.hpp"

namespace driftline::lst {
namespace {

using Vector = Vector3<float>;

float dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector moved(const Vector& a, float by, const Vector& b) { return {a.x + by * b.x, a.y + by * b.y, a.z + by * b.z}; }
Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

bool crosses_both_sensors(const Module& module, const Vector& vertex, const Vector& direction) {
  const Vector normal = cross(module.across, module.along);
  return std::ranges::all_of(std::array{-0.5F, 0.5F}, [&](float side) {
    const Vector start = moved(vertex, -1, moved(module.centre, side * module.gap, normal));
    const float path = -dot(start, normal) / dot(direction, normal);
    const Vector local = moved(start, path, direction);
    return path > 0 && std::abs(dot(local, module.across)) <= module.width / 2 &&
           std::abs(dot(local, module.along)) <= module.length / 2;
  });
}

Module plain_module(std::uint32_t id) {
  return {id, 1, {25, 0, 0}, {0, 1, 0}, {0, 0, 1}, 10, 5, 0.2F, {{{id + 1, 0.01F, 0.15F}, {id + 2, 0.01F, 2.5F}}}};
}

auto building_with(const std::function<void(Module&)>& change) {
  std::vector modules{plain_module(10), plain_module(20)};
  change(modules[1]);
  return [modules] { return Geometry(modules); };
}

TEST(TrackerGeometry, SortsModulesById) {
  EXPECT_EQ(Geometry({plain_module(20), plain_module(10)}).modules().front().id, 10);
}

TEST(TrackerGeometry, NamesTheModuleThatIsWrong) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT([] { return Geometry({}); }, refuses_with("number of modules"));
  EXPECT_THAT([] { return Geometry(std::vector<Module>(max_modules + 1)); }, refuses_with("number of modules"));
  EXPECT_THAT(building_with([](Module& m) { m.id = 10; }), refuses_with("module 10: there is more than one"));
  EXPECT_THAT(building_with([](Module& m) { m.sensors[1].id = 11; }), refuses_with("module 20: the sensor id 11"));
  EXPECT_THAT(building_with([](Module& m) { m.layer = 0; }), refuses_with("module 20: the layer"));
  EXPECT_THAT(building_with([](Module& m) { m.layer = max_layer + 1; }), refuses_with("the layer"));
  EXPECT_THAT(building_with([](Module& m) { m.centre.x = 0; }), refuses_with("beam line"));
  EXPECT_THAT(building_with([](Module& m) { m.centre.z = 2e4; }), refuses_with("not within"));
  EXPECT_THAT(building_with([](Module& m) { m.centre.z = nan; }), refuses_with("not within"));
  EXPECT_THAT(building_with([](Module& m) { m.along = m.across; }), refuses_with("right angle"));
  EXPECT_THAT(building_with([](Module& m) { m.along.z = 2; }), refuses_with("unit vectors"));
  EXPECT_THAT(building_with([](Module& m) { m.across.x = nan; }), refuses_with("unit vectors"));
  EXPECT_THAT(building_with([](Module& m) { m.width = -1; }), refuses_with("the width"));
  EXPECT_THAT(building_with([](Module& m) { m.length = nan; }), refuses_with("the length"));
  EXPECT_THAT(building_with([](Module& m) { m.gap = 0; }), refuses_with("the gap"));
  EXPECT_THAT(building_with([](Module& m) { m.sensors[0].pitch = 100; }), refuses_with("the pitch"));
  EXPECT_THAT(building_with([](Module& m) { m.sensors[1].cell_length = 0; }), refuses_with("the cell length"));
}

TEST(TrackerGeometry, StraightensRoundedAxesOnce) {
  Module rounded = plain_module(10);
  rounded.across = {-0.5F, 0.866F, 0};
  rounded.along = {-0.6124F, -0.3536F, 0.7071F};
  const Module once = Geometry({rounded}).modules().front();
  EXPECT_NEAR(dot(once.across, once.across), 1, 3e-7);
  EXPECT_NEAR(dot(once.across, once.along), 0, 3e-7);
  const Module twice = Geometry({once}).modules().front();
  EXPECT_EQ(once.across.y, twice.across.y);
  EXPECT_EQ(once.along.x, twice.along.x);
}

TEST(BuiltinTracker, IsAboutAsLargeAsCms) {
  const Geometry geometry = Geometry::builtin();
  EXPECT_NEAR(static_cast<double>(geometry.modules().size()), 13'200, 700);
  std::set<int> layers;
  for (const Module& module : geometry.modules()) {
    layers.insert(module.layer);
    EXPECT_GT(dot(cross(module.across, module.along), module.centre), 0);
  }
  EXPECT_THAT(layers, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST(BuiltinTracker, HasNoCracksSeenFromTheLuminousRegion) {
  struct Point {
    float radius;
    float z;
  };
  // The two ends, in r and z, of the surface that each layer must cover.
  const std::map<int, std::array<Point, 2>> surfaces{
      {1, {{{24, 0}, {24, 110}}}},     {2, {{{37, 0}, {37, 110}}}},    {3, {{{52, 0}, {52, 110}}}},
      {4, {{{69, 0}, {69, 110}}}},     {5, {{{86, 0}, {86, 110}}}},    {6, {{{108, 0}, {108, 110}}}},
      {7, {{{26, 131}, {105, 131}}}},  {8, {{{26, 155}, {105, 155}}}}, {9, {{{35, 185}, {105, 185}}}},
      {10, {{{35, 222}, {105, 222}}}}, {11, {{{35, 265}, {105, 265}}}}};
  const Geometry geometry = Geometry::builtin();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<float> uniform;
  for (const auto& [layer, ends] : surfaces) {
    const auto modules = std::ranges::equal_range(geometry.modules(), layer, {}, &Module::layer);
    for (int line = 0; line < 2000; ++line) {
      const float fraction = uniform(random);
      const float phi = 2 * std::numbers::pi_v<float> * uniform(random);
      const float radius = std::lerp(ends[0].radius, ends[1].radius, fraction);
      const float z = std::lerp(ends[0].z, ends[1].z, fraction) * (line % 2 == 0 ? 1.F : -1.F);
      const Vector vertex{0, 0, 7 * static_cast<float>(line % 3 - 1)};
      const Vector direction{radius * std::cos(phi), radius * std::sin(phi), z - vertex.z};
      ASSERT_TRUE(
          std::ranges::any_of(modules, [&](const Module& m) { return crosses_both_sensors(m, vertex, direction); }))
          << "layer " << layer << " at r " << radius << ", z " << z << ", phi " << phi << " from z " << vertex.z;
    }
  }
}

}  // namespace
}  // namespace driftline::lst
