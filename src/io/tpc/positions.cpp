#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "driftline/io/tpc/scored.hpp"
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

std::vector<truth::MeasuredCluster> measurements_in(Columns columns) {
  std::vector<truth::MeasuredCluster> clusters;
  for (const truth::RowPosition& position : positions_in(columns)) clusters.push_back({position});
  const auto fill = [&](const char* name, float truth::MeasuredCluster::* field, float steps) {
    if (!columns.has(name)) return;
    const auto values = columns.get<float>(name);
    for (std::size_t i = 0; i < clusters.size(); ++i) clusters[i].*field = values[i] / steps;
  };
  fill("sigma_pad_packed", &truth::MeasuredCluster::sigma_pad, tpc::sigma_steps);
  fill("sigma_time_packed", &truth::MeasuredCluster::sigma_time, tpc::sigma_steps);
  fill("sigma_pad", &truth::MeasuredCluster::sigma_pad, 1);
  fill("sigma_time", &truth::MeasuredCluster::sigma_time, 1);
  fill("q_tot", &truth::MeasuredCluster::q_tot, 1);
  return clusters;
}

/// Numbers too large for a crossing, such as O2's labels, are replaced by small ones.
std::vector<std::int64_t> tracks_in(Columns& columns) {
  if (!columns.has("track")) return std::vector<std::int64_t>(columns.size(), -1);
  std::vector<std::int64_t> tracks = columns.get_ids("track");
  if (std::ranges::all_of(tracks, [](std::int64_t track) { return std::in_range<std::int32_t>(track); })) return tracks;
  std::map<std::int64_t, std::int64_t> numbers;
  for (std::int64_t& track : tracks) track = numbers.try_emplace(track, numbers.size()).first->second;
  return tracks;
}

template <class Convert>
auto load_clusters(const TableSource& source, std::initializer_list<const char*> extras, Convert convert) {
  std::vector<Table> frames;
  if (const auto* path = std::get_if<std::filesystem::path>(&source)) {
    naming(path->string(), [&] {
      read_native_clusters(*path, [&](const Table& frame) { frames.push_back(frame); });
      if (frames.size() > 1) throw InputError("it holds several time frames, and the truth is that of one");
    });
  }
  std::vector<WantedColumn> wanted{{"row"}, frame_columns[0], frame_columns[1]};
  for (const char* name : {"sector", "pad", "time", "pad_packed", "time_packed"}) wanted.push_back({name, if_present});
  for (const char* name : extras) wanted.push_back({name, if_present});
  return load(frames.empty() ? source : TableSource(frames.front()), wanted, "cluster", convert);
}

std::vector<truth::RowCrossing> crossings_in(Columns columns) {
  const std::vector<truth::RowPosition> positions = positions_in(columns);
  const auto q_max = columns.get<float>("q_max");
  const auto looper = columns.get_or_zeros<std::uint8_t>("looper");
  const auto sigma_pad = columns.get_or_zeros<float>("sigma_pad");
  const auto sigma_time = columns.get_or_zeros<float>("sigma_time");
  const auto charge = columns.get_or_zeros<float>("charge");
  const std::vector<std::int64_t> tracks = tracks_in(columns);
  std::vector<truth::RowCrossing> truth(columns.size());
  for (std::size_t i = 0; i < truth.size(); ++i)
    truth[i] = {.position = positions[i],
                .track = static_cast<std::int32_t>(tracks[i]),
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
  for (const char* name : {"sector", "track", "looper", "sigma_pad", "sigma_time", "charge"})
    wanted.push_back({name, if_present});
  return load(source, wanted, "crossing", crossings_in);
}

std::vector<truth::RowPosition> load_cluster_positions(const TableSource& source) {
  return load_clusters(source, {}, [](Columns columns) { return positions_in(columns); });
}

std::vector<truth::MeasuredCluster> load_measured_clusters(const TableSource& source) {
  return load_clusters(source, {"sigma_pad", "sigma_time", "sigma_pad_packed", "sigma_time_packed", "q_tot"},
                       measurements_in);
}

bool holds_digits_for_truth(const TableSource& source) {
  try {
    const auto* path = std::get_if<std::filesystem::path>(&source);
    if (path != nullptr && format_of(*path) == Format::root && root_format().o2_kind(*path) == O2FileKind::digits)
      return true;
    return load(source, {{"labels", true, WantedColumn::Type::text}, {"q_max", if_present}}, "digit",
                [](const Columns& columns) { return columns.has("labels") && !columns.has("q_max"); });
  } catch (const InputError&) {
    return false;
  }
}

void for_each_part_of_one_frame(const DigitSource& source, const FrameOptions& options,
                                const std::function<void(const FramePart&)>& take) {
  bool has_ended = false;
  std::optional<std::string> file;
  for_each_part(source, options, [&](const FramePart& part) {
    if (part.pages) throw InputError("these are raw pages, where digits are needed; decode them first");
    if (std::exchange(has_ended, part.ends_frame)) {
      throw InputError(std::format("by its column {} it holds several time frames; only one is taken here",
                                   part.file == file ? "entry" : "file"));
    }
    file = part.file;
    take(part);
  });
}

}  // namespace driftline::io
