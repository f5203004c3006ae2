#pragma once

#include <array>

#include "sim/tpc/shaper.hpp"
#include "sim/tpc/tracks.hpp"

namespace driftline::sim {

/// How the gas and the electronics answer to a track.
struct Response {
  /// Scatters the settings' values by their `spread`.
  Response(const TpcSettings& settings, Random random);

  double collisions;
  double landau_tail;
  double gain;
  double transverse_diffusion;  ///< In cm per square root of cm.
  double longitudinal_diffusion;
  double pad_response;
};

/// The charge that one passage leaves on a row, built electron by electron.
class Signal {
 public:
  Signal(const tpc::PadRow& row, const Helix& helix, const Passage& passage, const Response& response,
         const Shaper& shaper, Random& random);

  /// The crossing point and the signal's shape. Sector and row are left to the caller.
  [[nodiscard]] truth::RowCrossing truth() const;

  /// Calls `visit(pad, time, charge)` for each cell with charge, also those beyond the row or the frame.
  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (int line = first_line_; line < end_line_; ++line) {
      for (int column = first_column_; column < end_column_; ++column) {
        if (patch_[line][column] > 0) visit(corner_pad_ + column, corner_time_ + line, patch_[line][column]);
      }
    }
  }

  /// When the signal of a passage is at its mean, in time bins.
  static double mean_time(const Helix& helix, const Passage& passage, const Shaper& shaper);

  /// No cell lies further from the crossing point.
  static constexpr int reach = 16;

 private:
  static constexpr int size = 2 * reach;

  void add_electron(double column, double line, float charge, const Shaper& shaper);

  truth::RowCrossing crossing_;
  double pad_response_;
  int corner_pad_;
  int corner_time_;
  int first_line_ = size;
  int end_line_ = 0;
  int first_column_ = size;
  int end_column_ = 0;
  std::array<std::array<float, size>, size> patch_{};
};

}  // namespace driftline::sim
