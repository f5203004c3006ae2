#include "driftline/io/lst/geometry.hpp"

#include <arrow/table.h>

#include <cmath>
#include <format>
#include <fstream>
#include <numbers>
#include <random>

#include "support.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t flat_id = 0x1A4C0404;    // Barrel layer 4.
constexpr std::uint32_t tilted_id = 0x1A140404;  // Barrel layer 1, at -z.
constexpr std::uint32_t disk_id = 0x19091404;    // Disk 2, at +z.

struct Centroid {
  std::uint32_t id;
  lst::Vector3<float> centre;
  std::uint32_t type;
};

struct Tilt {
  std::uint32_t id;
  float dr_dz;
  float strip_slope;
};

void expect_near(const lst::Vector3<float>& a, const lst::Vector3<float>& b, float tolerance) {
  EXPECT_LE(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z), tolerance);
}

void expect_alike(std::span<const lst::Module> found, std::span<const lst::Module> expected) {
  ASSERT_EQ(found.size(), expected.size());
  const auto exact_part = [](const lst::Module& m) {
    const auto& [behind, before] = m.sensors;
    return std::tuple(m.id, m.layer, m.width, m.length, m.gap, behind.id, behind.pitch, behind.cell_length, before.id,
                      before.pitch, before.cell_length);
  };
  for (std::size_t i = 0; i < found.size() && !testing::Test::HasFailure(); ++i) {
    EXPECT_EQ(exact_part(found[i]), exact_part(expected[i]));
    expect_near(found[i].centre, expected[i].centre, 3e-5F);
    expect_near(found[i].across, expected[i].across, 1e-6F);
    expect_near(found[i].along, expected[i].along, 1e-6F);
  }
}

class TrackerFiles : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  template <class Record>
  void write_records(const std::string& name, const std::vector<Record>& records) const {
    std::ofstream(folder / name, std::ios::binary)
        .write(reinterpret_cast<const char*>(records.data()), std::ssize(std::as_bytes(std::span(records))));
  }

  void write_binaries() const {
    write_records("sensor_centroids.bin", centroids);
    write_records("tilted_barrel_orientation.bin", tilts);
  }

  void write_csv_files() const {
    std::ofstream(folder / "module_info_tiny.csv")
        << "DetId/U, Section/C, tiltAngle_deg/D,meanWidth_mm/D, length_mm/D\n"
        << std::format("{},TB2S, 0, 91.44, 100.5\n{},TBPS, -60, 96, 46.944\n{},TEDD_1, 90, 96, 46.944\n\n", flat_id,
                       tilted_id, disk_id);
    std::ofstream sensors(folder / "DetId_sensors_list_tiny.csv");
    sensors << "DetId/i, sensorCenterRho_mm/D, sensorCenterZ_mm/D, phi_deg/D\n303042564, 30, 0, 0\n";
    for (const auto& [id, centre, type] : centroids) {
      sensors << std::format("{}, {}, {}, {}\n", id, 10 * (centre.x + centre.y), 10 * centre.z, centre.y > 0 ? 90 : 0);
    }
  }

  [[nodiscard]] auto loading() const {
    return [this] { return load_tracker(folder); };
  }

  fs::path folder = fs::temp_directory_path() / std::format("driftline-tracker-{:08x}", std::random_device{}());
  std::vector<Centroid> centroids{
      {flat_id + 1, {0, 69.91F, 5}, 25},           {flat_id + 2, {0, 70.09F, 5}, 25},
      {tilted_id + 1, {25.1F, 0, -40.17321F}, 23}, {tilted_id + 2, {24.9F, 0, -39.82679F}, 24},
      {disk_id + 1, {30, 0, 154.8F}, 23},          {disk_id + 2, {30, 0, 155.2F}, 24}};
  std::vector<Tilt> tilts{{tilted_id + 2, std::numbers::sqrt3_v<float>, 0}};
};

TEST_F(TrackerFiles, EitherSetOfCmsFilesGivesTheModules) {
  const auto pixels = [](std::uint32_t id) { return lst::Sensor{id + 1, 0.01F, 0.1467F}; };
  const auto strips = [](std::uint32_t id) { return lst::Sensor{id + 2, 0.01F, 2.3472F}; };
  const std::vector<lst::Module> expected{
      {disk_id, 8, {30, 0, 155}, {0, 1, 0}, {-1, 0, 0}, 9.6F, 4.6944F, 0.4F, {pixels(disk_id), strips(disk_id)}},
      {tilted_id,
       1,
       {25, 0, -40},
       {0, 1, 0},
       {std::numbers::sqrt3_v<float> / 2, 0, 0.5F},
       9.6F,
       4.6944F,
       0.4F,
       {strips(tilted_id), pixels(tilted_id)}},
      {flat_id,
       4,
       {0, 70, 5},
       {-1, 0, 0},
       {0, 0, 1},
       9.144F,
       10.05F,
       0.18F,
       {{{flat_id + 1, 0.009F, 5.025F}, {flat_id + 2, 0.009F, 5.025F}}}}};
  write_binaries();
  expect_alike(load_tracker(folder).modules(), expected);
  fs::remove(folder / "sensor_centroids.bin");
  write_csv_files();
  expect_alike(load_tracker(folder).modules(), expected);
}

TEST_F(TrackerFiles, NamesWhatIsMissing) {
  EXPECT_THAT([&] { return load_tracker(folder / "absent"); }, refuses_with("absent: no such file or folder"));
  EXPECT_THAT(loading(), refuses_with(folder.string() + ": the folder holds neither"));
  centroids.pop_back();
  const std::string cause = std::format("module {}: its sensor {} is missing", disk_id, disk_id + 2);
  write_csv_files();
  EXPECT_THAT(loading(), refuses_with("DetId_sensors_list_tiny.csv: " + cause));
  fs::copy(folder / "module_info_tiny.csv", folder / "module_info_other.csv");
  EXPECT_THAT(loading(), refuses_with("more than one layout"));
  fs::remove(folder / "module_info_other.csv");
  fs::remove(folder / "DetId_sensors_list_tiny.csv");
  EXPECT_THAT(loading(), refuses_with("there is no DetId_sensors_list"));
  write_binaries();
  EXPECT_THAT(loading(), refuses_with("sensor_centroids.bin: " + cause));
  fs::remove(folder / "tilted_barrel_orientation.bin");
  EXPECT_THAT(loading(), refuses_with("tilted_barrel_orientation.bin: no such file"));
}

TEST_F(TrackerFiles, RefusesDamagedBinaries) {
  const auto expect_refusal = [&](const std::string& words) {
    write_binaries();
    EXPECT_THAT(loading(), refuses_with(words));
  };
  tilts[0].dr_dz = 1;
  expect_refusal("do not face each other");
  tilts.clear();
  expect_refusal(std::format("the tilted module {} is missing", tilted_id));
  fs::resize_file(folder / "sensor_centroids.bin", 50);
  EXPECT_THAT(loading(), refuses_with("sensor_centroids.bin: the file is truncated"));
  centroids[5] = centroids[4];
  expect_refusal("listed twice");
  centroids[2].type = 24;
  expect_refusal("the type 24");
  centroids[1].id = 7;
  expect_refusal("byte 20: 7 is not a detId");
}

TEST_F(TrackerFiles, ConnectionsNameModules) {
  const std::string name = "module_connection_tracing_merged.bin";
  write_records<std::uint32_t>(name, {tilted_id + 2, 2, flat_id + 1, disk_id + 1});
  EXPECT_THAT(load_cms_connections(folder),
              testing::ElementsAre(std::array{tilted_id, flat_id}, std::array{tilted_id, disk_id}));
  write_records<std::uint32_t>(name, {tilted_id + 2, 0xFFFFFFFF, flat_id + 1});
  EXPECT_THAT([&] { return load_cms_connections(folder); }, refuses_with(name + ": the file is truncated"));
}

TEST_F(TrackerFiles, ModuleTablesReadBackExactly) {
  const Table table = module_table(load_tracker("builtin"));
  EXPECT_TRUE(module_table(load_tracker(table))->Equals(*table));
  for (const char* name : {"modules.csv", "modules.parquet", "modules.npy"}) {
    write_table(table, folder / name);
    EXPECT_TRUE(module_table(load_tracker(folder / name))->Equals(*table)) << name;
  }
  EXPECT_THAT([&] { return load_tracker(*table->RemoveColumn(1)); }, refuses_with("no column layer"));
}

TEST_F(TrackerFiles, CmsFilesOfBothKindsAgree) {
  const fs::path cms = fs::path(DRIFTLINE_SHARED_FOLDER) / "lst" / "geometry";
  if (!fs::exists(cms)) GTEST_SKIP() << "CMS's geometry is not in " << cms;
  for (const char* name : {"sensor_centroids.bin", "tilted_barrel_orientation.bin"}) fs::copy(cms / name, folder);
  const lst::Geometry from_csv = load_tracker(cms);
  EXPECT_EQ(from_csv.modules().size(), 13'200);
  expect_alike(load_tracker(folder).modules(), from_csv.modules());
  EXPECT_EQ(load_cms_connections(cms).size(), 132'596);
}

}  // namespace
}  // namespace driftline::io
