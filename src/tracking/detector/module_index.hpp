#pragma once

// A layer's modules by the patch that each covers as seen from the origin. A search reads a few runs of neighbours, a
// vector at a time. What it finds does not depend on the index's shape.

#include <array>
#include <span>
#include <vector>

#include "core/field_columns.hpp"
#include "tracking/detector/azimuth_column.hpp"

namespace driftline::tracking {

using ModuleId = Index<struct ModuleTag>;

template <class F>
struct Patch {
  F eta;
  F phi;
  F half_eta;
  F half_phi;
};

template <class F>
DRIFTLINE_RULE auto overlap(const Patch<F>& module, const Patch<float>& window) {
  const F turn = magnitude(module.phi - window.phi);
  return magnitude(module.eta - window.eta) <= module.half_eta + window.half_eta &&
         minimum(turn, 2 * pi - turn) <= module.half_phi + window.half_phi;
}

/// A part of what a search finds.
template <class L>
struct NearModules {
  static constexpr int enough = 16;

  int count;
  int next;  ///< Where the search goes on, in its own terms, and 0 at the start.
  std::int32_t modules[enough + L::count];
};

/// Rows in eta, each sorted by phi and listed twice over, so that no run has to wrap around.
struct ModuleGrid {
  static constexpr int columns = 64;        ///< In one turn.
  static constexpr float rounding = 1e-4F;  ///< Margin.

  int rows;  ///< At least two.
  float least_eta;
  float rows_per_eta;
  float half_eta;                       ///< The largest of all,
  Column<Place, const float> half_phi;  ///< and of each row.
  Ranges<Place, Place> cells;           ///< By row and column.
  FieldColumns<Place, Patch> patches;
  Column<Place, const std::int32_t> modules;

  /// Adds those that overlap `window` to `list`. False if it had enough before the end, and must be called again.
  template <class L>
  DRIFTLINE_RULE bool list_near(const Patch<float>& window, NearModules<L>& list) const {
    const auto [first_row, last_row] = rows_near(window);
    for (int row = first_row; row <= last_row; ++row) {
      const Range<Place> run = run_near(window, row);
      Place place{maximum(run.first.value, list.next)};
      do {  // The same goes for one vector.
        if (list.count >= NearModules<L>::enough) {
          list.next = place.value;
          return false;
        }
        const auto near = L::set_of(overlap(patches.template load<L>(place), window));
        const auto within = L::Set::first(maximum(run.stop.value - place.value, 0));
        list.count += L::append(near & within, &modules[place], list.modules + list.count);
        place = place + L::count;
      } while (place < run.stop);
    }
    return true;
  }

  /// The first and the last.
  [[nodiscard]] DRIFTLINE_RULE std::array<int, 2> rows_near(const Patch<float>& window) const {
    const float reach = window.half_eta + half_eta + rounding;
    const int first = minimum(row_of(window.eta - reach), rows - 2);
    return {first, maximum(row_of(window.eta + reach), first + 1)};  // Two are too usual to test for one.
  }
  [[nodiscard]] DRIFTLINE_RULE Range<Place> run_near(const Patch<float>& window, int row) const {
    const float reach = window.half_phi + half_phi[Place{row}] + rounding;
    const int first_column = column_of(window.phi - reach);
    const Place first{2 * columns * row + (first_column & (columns - 1))};
    return cells[Range<Place>{first, first + minimum(column_of(window.phi + reach) - first_column + 1, int{columns})}];
  }

  [[nodiscard]] DRIFTLINE_RULE int row_of(float eta) const {
    return minimum(maximum(truncate_to_int((eta - least_eta) * rows_per_eta), 0), rows - 1);
  }
  DRIFTLINE_RULE static int column_of(float phi) { return azimuth_column(phi, columns); }
};

struct SeenModule {
  Patch<float> patch;
  ModuleId id;
};

/// The memory behind a grid, which stays valid if this is moved.
class ModuleIndex {
 public:
  explicit ModuleIndex(std::span<const SeenModule> modules);

  ModuleGrid grid{};

 private:
  std::vector<float> half_phi_;
  std::vector<std::uint32_t> starts_;
  std::vector<float> patches_;
  std::vector<std::int32_t> modules_;
};

}  // namespace driftline::tracking
