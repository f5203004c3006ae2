#include <algorithm>
#include <array>
#include <format>
#include <numeric>
#include <set>

#include "driftline/error.hpp"
#include "driftline/io/silicon/geometry.hpp"
#include "driftline/io/silicon/tables.hpp"
#include "driftline/io/table_writer.hpp"
#include "driftline/jobs/silicon/job.hpp"

namespace driftline::jobs {
namespace {

namespace fs = std::filesystem;

/// The hits come last, since it is by them that a reader finds an event.
std::array<std::string, 3> toy_file_names(std::size_t number) {
  const std::string stem = std::format("event{:09}", number);
  return {stem + "-particles.csv", stem + "-truth.csv", stem + "-hits.csv"};
}

/// What is left of other events would be read as if it belonged to these.
void require_no_other_events(const fs::path& folder, std::size_t events) {
  std::set<std::string> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (const std::string name = entry.path().filename().string(); name.starts_with("event0")) others.insert(name);
  }
  for (std::size_t number = 0; number < events && !others.empty(); ++number) {
    for (const std::string& name : toy_file_names(number)) others.erase(name);
  }
  if (!others.empty())
    throw InputError(std::format("{}: it holds files of other events, such as {}; choose another folder",
                                 folder.string(), *others.begin()));
}

}  // namespace

io::SiliconEvent numbered_event(sim::SiliconEvent event, std::size_t number) {
  std::vector<std::int64_t> ids(event.hits.x.size());
  std::iota(ids.begin(), ids.end(), 1);
  return {number,
          std::move(ids),
          std::move(event.hits),
          {std::move(event.particle_id), std::move(event.weight), std::move(event.particles)}};
}

std::size_t simulate_into(const fs::path& folder, const sim::SiliconSettings& settings, const SiliconOptions& options,
                          const Progress& progress) {
  const io::TableSource source = options.geometry.value_or(fs::path("builtin"));
  const sim::SiliconSimulation simulation(settings, silicon_geometry(source));
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    throw InputError(std::format("{}: this folder cannot be made: {}", folder.string(), error.message()));
  require_no_other_events(folder, settings.events);
  const auto* read = std::get_if<fs::path>(&source);
  io::require_usable_output(folder / "detectors.csv", {read, read != nullptr ? 1U : 0U});
  io::write_table(io::detector_table(simulation.geometry()), folder / "detectors.csv");

  std::size_t number = 0;
  std::size_t hits = 0;
  const auto write = [&](sim::SiliconEvent made) {
    const auto names = toy_file_names(number);
    const io::SiliconEvent event = numbered_event(std::move(made), number++);
    std::array<io::TableWriter, 3> writers{io::TableWriter(folder / names[0]), io::TableWriter(folder / names[1]),
                                           io::TableWriter(folder / names[2])};
    writers[0].append(io::particle_table(event));
    writers[1].append(io::hit_truth_table(event));
    writers[2].append(io::hit_table(event, simulation.geometry()));
    for (io::TableWriter& writer : writers) writer.finish();
    for (io::TableWriter& writer : writers) writer.commit();
    hits += event.hit_id.size();
  };
  simulation.for_each_event(write, options.execution.threads, progress);
  return hits;
}

}  // namespace driftline::jobs
