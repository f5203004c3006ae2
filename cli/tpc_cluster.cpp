#include <format>

#include "commands.hpp"
#include "driftline/io/tpc/geometry.hpp"

namespace driftline::cli {

void run(const TpcCluster& command, Console& console) {
  const tpc::Summary summary = jobs::cluster_files(command.arguments, command.files, console.listener("finding"));
  if (!command.files.dry_run) console.summarise(summary.text());
}

void run(const TpcDecode& command, Console& console) {
  const std::int64_t rows = jobs::decode_files(command.arguments, command.files, console.listener("decoding"));
  if (!command.files.dry_run) console.summarise(std::format("{} rows written", rows));
}

void run(const TpcGeometry& command, Console& console) {
  const Path source = std::get<Path>(command.arguments.options.geometry.value_or(Path("alice")));
  if (command.output) io::require_usable_output(*command.output, std::vector{source});
  const tpc::Geometry plane = io::load_pad_plane(source);
  if (command.output) io::write_table(io::pad_row_table(plane), *command.output);
  console.summarise(std::format("{} rows with {} pads in a sector", plane.rows(), plane.pads_per_sector()));
}

}  // namespace driftline::cli
