#include "driftline/io/tpc/frames.hpp"
#include "driftline/tpc/cluster.hpp"
#include "io/table/frame_columns.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

std::vector<truth::RowPosition> positions_in(Columns& columns) {
  require_one_frame(columns);
  const bool packed = !columns.has("pad") && columns.has("pad_packed");
  const double steps = packed ? tpc::position_steps : 1;
  const auto sector = columns.get_or_zeros<std::uint8_t>("sector");
  const auto row = columns.get<std::uint16_t>("row");
  const auto pad = columns.get<double>(packed ? "pad_packed" : "pad");
  const auto time = columns.get<double>(packed ? "time_packed" : "time");
  std::vector<truth::RowPosition> positions(columns.size());
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = {sector[i], row[i], pad[i] / steps, time[i] / steps};
  return positions;
}

std::vector<truth::RowCrossing> crossings_in(Columns columns) {
  const std::vector<truth::RowPosition> positions = positions_in(columns);
  const auto q_max = columns.get<float>("q_max");
  const auto looper = columns.get_or_zeros<std::uint8_t>("looper");
  const auto sigma_pad = columns.get_or_zeros<float>("sigma_pad");
  const auto sigma_time = columns.get_or_zeros<float>("sigma_time");
  const auto charge = columns.get_or_zeros<float>("charge");
  std::vector<truth::RowCrossing> truth(columns.size());
  for (std::size_t i = 0; i < truth.size(); ++i)
    truth[i] = {.position = positions[i],
                .sigma_pad = sigma_pad[i],
                .sigma_time = sigma_time[i],
                .charge = charge[i],
                .q_max = q_max[i],
                .looper = looper[i] != 0};
  return truth;
}

}  // namespace

std::vector<truth::RowCrossing> load_truth(const TableSource& source) {
  std::vector<WantedColumn> wanted{{"row"}, {"pad"}, {"time"}, {"q_max"}, frame_columns[0], frame_columns[1]};
  for (const char* name : {"sector", "looper", "sigma_pad", "sigma_time", "charge"})
    wanted.push_back({name, if_present});
  return load(source, wanted, "crossing", crossings_in);
}

std::vector<truth::RowPosition> load_cluster_positions(const TableSource& source) {
  std::vector<Table> frames;
  if (const auto* path = std::get_if<std::filesystem::path>(&source)) {
    naming(path->string(), [&] {
      read_native_clusters(*path, [&](const Table& frame) { frames.push_back(frame); });
      if (frames.size() > 1) throw InputError("it holds several time frames, and the truth is that of one");
    });
  }
  std::vector<WantedColumn> wanted{{"row"}, frame_columns[0], frame_columns[1]};
  for (const char* name : {"sector", "pad", "time", "pad_packed", "time_packed"}) wanted.push_back({name, if_present});
  return load(frames.empty() ? source : TableSource(frames.front()), wanted, "cluster",
              [](Columns columns) { return positions_in(columns); });
}

}  // namespace driftline::io
