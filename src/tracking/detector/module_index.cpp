#include "tracking/detector/module_index.hpp"

#include <algorithm>
#include <numeric>

namespace driftline::tracking {

ModuleIndex::ModuleIndex(std::span<const SeenModule> modules) {
  constexpr float least_span = 0.1F;  // Margin: the modules may all have one eta.
  constexpr float row_height = 4;     // Tuned, in half_eta: most windows then lie in two rows.
  constexpr float most_rows = 256;
  DRIFTLINE_EXPECT(!modules.empty());
  const auto [least, most] = std::ranges::minmax(modules, {}, [](const SeenModule& own) { return own.patch.eta; });
  for (const SeenModule& own : modules) grid.half_eta = std::max(grid.half_eta, own.patch.half_eta);
  const float span = most.patch.eta - least.patch.eta + least_span;
  grid.rows = std::max(2, truncate_to_int(std::min(most_rows, span / (row_height * grid.half_eta))));
  grid.least_eta = least.patch.eta;
  grid.rows_per_eta = to_float(grid.rows) / span;

  const auto for_each_listing = [&](auto visit) {
    for (const SeenModule& own : modules) {
      const int cell = 2 * ModuleGrid::columns * grid.row_of(own.patch.eta) +
                       ModuleGrid::column_of(own.patch.phi) % ModuleGrid::columns;
      for (const int turn : {0, ModuleGrid::columns}) visit(own, starts_[cell + turn]);
    }
  };
  starts_.resize(2 * ModuleGrid::columns * grid.rows + 1);
  for_each_listing([](const SeenModule& /*own*/, std::uint32_t& count) { ++count; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const Rows<Place> listed{static_cast<int>(starts_.back())};
  half_phi_.resize(grid.rows);
  patches_.resize(FieldColumns<Place, Patch>::room_for(listed).bound);
  modules_.resize(listed.bound + FieldColumns<Place, Patch>::slack);
  grid.half_phi = column_of<Place>(half_phi_).read_only();
  grid.cells = {column_of<Place>(starts_).read_only()};
  grid.patches = {column_of<Place>(patches_)};
  grid.modules = column_of<Place>(modules_).read_only();
  for_each_listing([&](const SeenModule& own, std::uint32_t& end) {
    grid.patches.set(Place::at(--end), own.patch);
    modules_[end] = own.id.value;
    float& widest = half_phi_[grid.row_of(own.patch.eta)];
    widest = std::max(widest, own.patch.half_phi);
  });
}

}  // namespace driftline::tracking
