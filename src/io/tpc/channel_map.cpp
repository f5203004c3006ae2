#include "driftline/io/tpc/channel_map.hpp"

#include <arrow/csv/reader.h>
#include <arrow/table.h>

#include <array>
#include <format>

#include "io/file/arrow_status.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;
using tpc::raw::ChannelMap;
using Entries = std::vector<ChannelMap::Entry>;

/// O2's tables have no header line.
Table read_o2_table(const fs::path& path) {
  auto read = arrow::csv::ReadOptions::Defaults();
  read.use_threads = false;  // Only then do errors give the row.
  read.column_names = {"index",          "row",          "pad",       "x",           "y",
                       "connector",      "pin",          "partition", "region",      "card",
                       "card_connector", "card_channel", "chip",      "chip_channel"};
  auto parse = arrow::csv::ParseOptions::Defaults();
  parse.delimiter = '\t';
  const auto reader = checked<InputError>(arrow::csv::TableReader::Make(
      arrow::io::default_io_context(), open_stream(path), read, parse, arrow::csv::ConvertOptions::Defaults()));
  return checked<InputError>(reader->Read());
}

/// A front-end card has five chips of 32 channels and serves two regions, with a link for each. Chips 0 and 1 go to
/// the lower region, 3 and 4 to the upper, and each takes half of chip 2.
void add_o2_entries(Columns columns, Entries& entries) {
  constexpr std::array cards_before{0, 15, 33, 51, 71};
  constexpr int inputs = 16;
  const auto row = columns.get<std::uint8_t>("row");
  const auto pad = columns.get<std::uint8_t>("pad");
  const auto region = columns.get<std::uint8_t>("region");
  const auto card = columns.get<std::uint8_t>("card");
  const auto chip = columns.get<std::uint8_t>("chip");
  const auto chip_channel = columns.get<std::uint8_t>("chip_channel");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (region[i] >= tpc::raw::regions) throw InputError(std::format("entry {}: there is no region {}", i, region[i]));
    const int stream = chip[i] == 2 ? 4 : 2 * (chip[i] - 3 * (region[i] % 2)) + chip_channel[i] / inputs;
    entries.push_back({region[i], card[i] - cards_before[region[i] / 2],
                       tpc::raw::link_channel(stream, chip_channel[i] % inputs), row[i], pad[i]});
  }
}

ChannelMap map_in_folder(const fs::path& folder) {
  Entries entries;
  for (const std::string name : {"TABLE-IROC.txt", "TABLE-OROC1.txt", "TABLE-OROC2.txt", "TABLE-OROC3.txt"}) {
    const std::string found = fs::exists(folder / (name + ".gz")) ? name + ".gz" : name;
    naming(found, [&] { add_o2_entries(Columns(read_o2_table(folder / found), "entry"), entries); });
  }
  return ChannelMap(entries);
}

}  // namespace

ChannelMap load_channel_map(const TableSource& source) {
  if (const auto* path = std::get_if<fs::path>(&source)) {
    if (*path == "stand-in") return ChannelMap::stand_in();
    if (fs::is_directory(*path)) return naming(path->string(), [&] { return map_in_folder(*path); });
  }
  return load(source, {{"region"}, {"link"}, {"channel"}, {"row"}, {"pad"}}, "entry", [](Columns columns) {
    const auto region = columns.get<std::int32_t>("region");
    const auto link = columns.get<std::int32_t>("link");
    const auto channel = columns.get<std::int32_t>("channel");
    const auto row = columns.get<std::int32_t>("row");
    const auto pad = columns.get<std::int32_t>("pad");
    Entries entries(columns.size());
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = {region[i], link[i], channel[i], row[i], pad[i]};
    return ChannelMap(entries);
  });
}

}  // namespace driftline::io
