#include "checks.hpp"
#include "driftline/io/dense_array.hpp"
#include "driftline/io/inspection.hpp"
#include "driftline/io/lst_job.hpp"
#include "driftline/io/table.hpp"
#include "driftline/io/tpc_frames.hpp"
#include "driftline/io/tpc_input.hpp"
#include "driftline/io/tpc_job.hpp"

namespace released {

AGGREGATE(io::DenseArray, FIELD(data, const std::byte*), FIELD(kind, char), FIELD(item_bytes, int),
          FIELD(shape, std::vector<std::int64_t>), FIELD(byte_strides, std::vector<std::int64_t>),
          FIELD(owner, std::shared_ptr<const void>));
AGGREGATE(io::ColumnRequest, FIELD(name, std::string), FIELD(kind, io::ColumnRequest::Kind), FIELD(required, bool));
AGGREGATE(io::LstOptions, FIELD(config, std::optional<std::filesystem::path>), FIELD(assignments, io::Assignments),
          FIELD(geometry, io::TableSource), FIELD(networks, std::filesystem::path), FIELD(execution, Execution));
AGGREGATE(io::TrackTables, FIELD(candidates, io::Table), FIELD(stages, std::map<std::string, io::Table>),
          FIELD(summary, lst::Summary));
AGGREGATE(io::WantedColumn, FIELD(name, std::string_view), FIELD(required, bool), FIELD(type, io::WantedColumn::Type));
AGGREGATE(io::FramePart, FIELD(digits, io::LoadedDigits), FIELD(pages, std::optional<tpc::PageView>),
          FIELD(entry, std::optional<std::int64_t>), FIELD(ends_frame, bool), FIELD(latest_time, int),
          FIELD(share_read, double), FIELD(place, std::string), FIELD(warnings, std::vector<std::string>));
AGGREGATE(io::FrameOptions, FIELD(axes, std::string), FIELD(labels, bool), FIELD(latest_time, bool), FIELD(whole, bool),
          FIELD(pages, tpc::raw::Settings));
AGGREGATE(io::LoadedDigits, FIELD(view, tpc::DigitView), FIELD(geometry, std::optional<tpc::Geometry>),
          FIELD(owner, std::shared_ptr<const void>));
AGGREGATE(io::TpcNetworkOptions, FIELD(folder, std::filesystem::path),
          FIELD(classifier, std::optional<std::filesystem::path>),
          FIELD(regressor, std::optional<std::filesystem::path>),
          FIELD(pair_regressor, std::optional<std::filesystem::path>), FIELD(onnx_runtime, bool));
AGGREGATE(io::TpcOptions, FIELD(preset, std::string), FIELD(config, std::optional<std::filesystem::path>),
          FIELD(assignments, io::Assignments), FIELD(geometry, std::optional<io::TableSource>),
          FIELD(gains, std::optional<io::TableSource>), FIELD(pedestals, std::optional<io::TableSource>),
          FIELD(execution, Execution), FIELD(networks, io::TpcNetworkOptions),
          FIELD(channel_map, std::optional<io::TableSource>));
AGGREGATE(io::TpcJobSettings, FIELD(finder, tpc::Settings), FIELD(pages, tpc::raw::Settings));
AGGREGATE(io::ClusterTables, FIELD(clusters, io::Table), FIELD(stages, std::map<std::string, io::Table>),
          FIELD(summary, tpc::Summary), FIELD(warnings, std::vector<std::string>));

}  // namespace released
