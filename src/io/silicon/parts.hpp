#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "driftline/io/silicon/events.hpp"
#include "io/table/columns.hpp"

// From one event's tables to its parts. These throw InputError without the file's name or the event's.

namespace driftline::io {

/// Finds an event's hits by their ids.
class HitIndex {
 public:
  /// Throws InputError for an id that is repeated.
  explicit HitIndex(std::span<const std::int64_t> ids);
  [[nodiscard]] std::optional<std::uint32_t> find(std::int64_t id) const;

 private:
  std::vector<std::pair<std::int64_t, std::uint32_t>> by_id_;
};

/// The first of these that the table has, or else the first.
std::string_view column_among(const Columns& columns, std::initializer_list<std::string_view> names);

/// Each row's place in the geometry, by ACTS's geometry_id or by its three parts.
std::vector<std::uint32_t> modules_named_in(Columns& columns, const silicon::Geometry& geometry);

/// Along the module's u, v and normal, from its centre.
silicon::Vector3<float> local_position(const silicon::Event& hits, std::size_t hit, const silicon::Module& module);
/// Throws InputError if so many are not that the two cannot belong together. The finder warns of a few.
void require_hits_on_modules(const silicon::Event& hits, const silicon::Geometry& geometry);

std::vector<WantedColumn> hit_columns(const TableSource& source, bool with_modules, bool with_truth);
void take_hits(Columns& columns, const std::optional<silicon::Geometry>& geometry, SiliconEvent& event);

/// ACTS's measurements, whose modules are in `hits` already.
void take_measurements(Columns& columns, const silicon::Geometry& geometry, silicon::Event& hits);

std::vector<WantedColumn> cell_columns(const TableSource& source);
/// Gives the hits their sizes, and returns how many have no cells.
std::size_t take_cells(Columns& columns, const HitIndex& index, const silicon::Geometry& geometry,
                       silicon::Event& hits);

std::vector<WantedColumn> hit_truth_columns();
/// From the hits' own table, or with an `index` from one that names each by its id.
void take_hit_truth(Columns& columns, const HitIndex* index, SiliconEvent& event);

std::vector<WantedColumn> particle_columns();
void take_particles(Columns& columns, truth::SiliconTruth& truth);

/// Refuses a value that is not finite.
std::vector<float> finite_floats(Columns& columns, std::string_view name);

}  // namespace driftline::io
