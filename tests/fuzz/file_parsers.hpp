#pragma once

#include <filesystem>
#include <format>
#include <fstream>
#include <numbers>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/error.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/io/silicon/events.hpp"
#include "driftline/io/silicon/geometry.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/input.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/nn/model.hpp"
#include "driftline/tpc/raw/encoder.hpp"

// The parsers that are our own, each with a sound file to start from. Whatever the bytes, one either reads them or
// throws InputError.

namespace driftline::fuzz {

struct SampleFile {
  std::string name;
  std::string content;
};

struct Parser {
  std::string_view name;
  std::vector<SampleFile> files;  ///< The first is the one to vary.
  void (*read)(const std::filesystem::path& file);
};

namespace samples {

template <class... Fields>
std::string record(Fields... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

inline std::string content_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

inline std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + record(static_cast<std::uint16_t>(header.size())) + header + data;
}

constexpr std::uint32_t module = 0x1A140404;  // A tilted one of the first barrel layer.

inline SampleFile centroids() {
  return {"sensor_centroids.bin",
          record(module + 1, 25.1F, 0.0F, -40.17321F, 23) + record(module + 2, 24.9F, 0.0F, -39.82679F, 24)};
}

inline SampleFile tilts() {
  return {"tilted_barrel_orientation.bin", record(module + 2, std::numbers::sqrt3_v<float>, 0.0F)};
}

inline SampleFile modules() {
  return {"module_info.csv",
          std::format("DetId/U, tiltAngle_deg/D, meanWidth_mm/D, length_mm/D\n{}, -60, 96, 46.944\n", module)};
}

inline SampleFile sensors() {
  return {"DetId_sensors_list.csv", std::format("DetId/i, sensorCenterRho_mm/D, sensorCenterZ_mm/D, phi_deg/D\n"
                                                "{}, 251, -401.7321, 0\n{}, 249, -398.2679, 0\n",
                                                module + 1, module + 2)};
}

/// One event in ACTS's files, with a truth and particles as TrackML's.
inline std::vector<SampleFile> silicon_event(std::size_t varied) {
  std::vector<SampleFile> files{
      {"detectors.csv",
       "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,bounds_type,bound_param0,"
       "bound_param1,bound_param2,bound_param3\n7,2,1,30,0,0,0,0,1,0,0,1,6,-8,-30,8,30\n"},
      {"event1-measurements.csv",
       "measurement_id,geometry_id,local0,local1,var_local0,var_local1\n4,504403295704449280,1.5,0,0.01,0\n"},
      {"event1-cells.csv", "measurement_id,channel0,channel1\n4,10,20\n4,11,20\n"},
      {"event1-truth.csv", "hit_id,particle_id,weight\n4,4503668346847232,1\n"},
      {"event1-particles.csv", "particle_id,vx,vy,vz,px,py,pz,q\n4503668346847232,0,0,0,1,0,0,-1\n"}};
  std::swap(files[0], files[varied]);
  return files;
}

/// One digit's page, which starts a frame.
inline std::string tpc_page(std::uint32_t orbit) {
  tpc::Digits digits;
  digits.add({3, 0, 5, 7}, 9);
  const auto bytes = tpc::raw::Encoder({tpc::raw::Format::row_12bit, orbit, true}).encode(digits.view());
  const tpc::raw::Page first = tpc::raw::read_rdh(bytes, 0);
  return std::string(bytes.begin(), bytes.begin() + first.stride).replace(32, 4, record(1U << 11));
}

inline std::string tf_block(std::string description, const std::string& payload, std::uint32_t orbit) {
  description.resize(16);
  return "O2O2" + record(96, 0, 3) + std::string(16, ' ') + description + "TPC" + std::string(21, '\0') +
         record(std::uint64_t{payload.size()}, orbit, 0, 0, 0) + payload;
}

inline std::string tf_frame(std::uint32_t orbit) {
  const std::string body = tf_block("FILE_STF_INDEX", "", 0) + tf_block("RAWDATA", tpc_page(orbit), orbit);
  return tf_block("FILE_STF_META", record(std::uint64_t{1}, std::uint64_t{120 + body.size()}, 0.0), 0) + body;
}

}  // namespace samples

inline std::vector<Parser> file_parsers() {
  using namespace samples;
  using Path = const std::filesystem::path&;
  const auto digits = [](Path file) { io::load_digits(file, "pad,time"); };
  const auto tracker = [](Path file) { io::load_tracker(file.parent_path()); };
  const auto connections = [](Path file) { io::load_cms_connections(file.parent_path()); };
  const auto network = [](Path file) {
    const std::string bytes = content_of(file);
    nn::require_quantisable(nn::Network::from_onnx(std::as_bytes(std::span(bytes))));
  };
  const auto hits = [](Path file) {
    io::SiliconReader reader({.hits = {file.parent_path()}}, io::load_detectors(file.parent_path() / "detectors.csv"),
                             true);
    while (const auto pending = reader.next()) pending->load();
  };
  const auto pages = [](Path file) {
    for (const bool skips : {true, false}) {
      io::for_each_part(file.extension() == ".raw" ? file.parent_path() : file, {.pages = {.skip_bad_pages = skips}},
                        [](const io::FramePart&) {});
    }
  };
  const auto gain_map = [](Path file) { io::load_gain_map(file); };
  const auto o2_keys = [](Path file) { jobs::translate_o2_keys({.config = file}); };
  const std::string records =
      "{'descr': [('row', '<u4'), ('pad', '>i4'), ('time', '<i4'), ('', '|V4'), ('charge', '<f8')], "
      "'fortran_order': False, 'shape': (1,), }\n";
  const std::string dense = "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2), }\n";
  return {
      {"npy_records", {{"a.npy", npy(records, record(1, 0, 3, 0, 9.5))}}, digits},
      {"npy_dense", {{"a.npy", npy(dense, record(0.0F, 5.0F, 9.0F, 0.0F))}}, digits},
      {"csv", {{"a.csv", "Run 1\r\n\"a;b\";Row;pad;time;charge;labels\r\nx;1;2;3;4,5;6 7\r\n;;;;;\r\n"}}, digits},
      {"raw_set", {{"a.raw", tpc_page(0) + tpc_page(32)}, {"b.raw", tpc_page(64)}}, pages},
      {"tf", {{"a.tf", tf_frame(0) + tf_frame(32)}}, pages},
      {"gain_map", {{"a.root", content_of(DRIFTLINE_TEST_DATA "/o2/gain_map_regions.root")}}, gain_map},
      {"ini", {{"a.ini", "[A]\nx=1\n[GPU_rec_tpc]\ncfQMaxCutoff=4\n[GPU_proc_nn]\napplyNNclusterizer=1\n"}}, o2_keys},
      {"onnx", {{"a.onnx", content_of(DRIFTLINE_TEST_DATA "/../../models/lst/pls_embedding.onnx")}}, network},
      {"cms_centroids", {centroids(), tilts()}, tracker},
      {"cms_tilts", {tilts(), centroids()}, tracker},
      {"cms_connections", {{"module_connection_tracing_merged.bin", record(module, 1, module + 4)}}, connections},
      {"tklayout_modules", {modules(), sensors()}, tracker},
      {"tklayout_sensors", {sensors(), modules()}, tracker},
      {"silicon_detectors", silicon_event(0), hits},
      {"silicon_measurements", silicon_event(1), hits},
      {"silicon_cells", silicon_event(2), hits},
      {"silicon_truth", silicon_event(3), hits},
      {"silicon_particles", silicon_event(4), hits},
  };
}

/// A scratch folder with a parser's files.
class Trial {
 public:
  explicit Trial(Parser parser) : parser_(std::move(parser)) {
    std::filesystem::create_directory(folder_);
    for (const SampleFile& file : parser_.files) write(file.name, file.content);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] const std::string& sample() const { return parser_.files.front().content; }

  /// Puts `content` in the place of the sample. Any exception but InputError is a fault, and escapes.
  [[nodiscard]] bool accepts(std::string_view content) const {
    write(parser_.files.front().name, content);
    try {
      parser_.read(folder_ / parser_.files.front().name);
    } catch (const InputError&) {
      return false;
    }
    return true;
  }

 private:
  void write(const std::string& name, std::string_view content) const {
    std::filesystem::remove(folder_ / name);  // Truncating it instead would make ext4 wait for the disk.
    std::ofstream(folder_ / name, std::ios::binary) << content;
  }

  Parser parser_;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / std::format("driftline-fuzz-{:08x}", std::random_device{}());
};

}  // namespace driftline::fuzz
