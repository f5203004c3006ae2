// Ionisation comes in lumps, so a signal's centre of gravity scatters about the place where the track crossed. A
// parabola through the nearby rows averages that out, and needs no field or drift velocity.
#include "truth/tpc/track_curve.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace driftline::truth {
namespace {

constexpr int reach_rows = 7;
constexpr int least_points = 5;
constexpr double largest_move = 1;       ///< In cells. Beyond it the parabola does not describe the track.
constexpr double cut_off_weight = 0.02;  ///< The end of a row cuts a signal off, which moves its centre inwards.
/// A cluster shares the scatter of its own crossing, so that one pulls the curve towards it and flatters the residual.
/// Derived: at half weight, that cancels the scatter which the other rows add.
constexpr double own_weight = 0.5;

/// In cm if the geometry has lengths, and else in rows and pads.
struct RowFrame {
  RowFrame(const tpc::Geometry& geometry, int row)
      : x(geometry.row(row).x > 0 ? geometry.row(row).x : row),
        pitch(geometry.row(row).pad_width > 0 ? geometry.row(row).pad_width : 1),
        middle((geometry.pads(row) - 1) / 2.0) {}

  double x;
  double pitch;
  double middle;
};

/// Weighted least squares of y = a + b x + c x^2.
class Parabola {
 public:
  void add(double x, double y, double weight) {
    for (std::size_t power = 0; power < x_sums_.size(); ++power, weight *= x) {
      x_sums_[power] += weight;
      if (power < y_sums_.size()) y_sums_[power] += weight * y;
    }
  }

  /// By Cramer's rule. Not finite if the points do not fix a parabola.
  [[nodiscard]] double at_zero() const {
    const auto& s = x_sums_;
    const std::array cofactors{s[2] * s[4] - s[3] * s[3], s[2] * s[3] - s[1] * s[4], s[1] * s[3] - s[2] * s[2]};
    const auto times = [&](const auto& column) {
      return cofactors[0] * column[0] + cofactors[1] * column[1] + cofactors[2] * column[2];
    };
    return times(y_sums_) / times(s);
  }

 private:
  std::array<double, 5> x_sums_{};
  std::array<double, 3> y_sums_{};
};

std::optional<RowPosition> on_curve(const RowPosition& own, std::span<const RowCrossing> near,
                                    const tpc::Geometry& geometry) {
  const RowFrame home(geometry, own.row);
  Parabola along_row;
  Parabola in_time;
  for (const RowCrossing& crossing : near) {
    const RowPosition& other = crossing.position;
    const RowFrame frame(geometry, other.row);
    const bool is_cut_off = std::abs(other.pad - frame.middle) > frame.middle - 1;
    const double weight = other.row == own.row ? own_weight : 1;
    along_row.add(frame.x - home.x, (other.pad - frame.middle) * frame.pitch, is_cut_off ? cut_off_weight : weight);
    in_time.add(frame.x - home.x, other.time - own.time, weight);
  }
  const RowPosition moved{own.sector, own.row, along_row.at_zero() / home.pitch + home.middle,
                          own.time + in_time.at_zero()};
  const bool is_near = std::hypot(moved.pad - own.pad, moved.time - own.time) <= largest_move;
  return is_near ? std::optional(moved) : std::nullopt;
}

}  // namespace

void move_onto_curve(std::span<RowCrossing> track, const tpc::Geometry& geometry) {
  // In each row the strongest is the track itself. Any other is a piece that zero suppression cut off.
  std::vector<RowCrossing> points;
  for (const RowCrossing& crossing : track) {
    if (points.empty() || points.back().position.row != crossing.position.row) points.push_back(crossing);
    if (crossing.charge > points.back().charge) points.back() = crossing;
  }
  auto first = points.begin();
  auto end = points.begin();
  for (RowCrossing& crossing : track) {
    while (first->position.row < crossing.position.row - reach_rows) ++first;
    while (end != points.end() && end->position.row <= crossing.position.row + reach_rows) ++end;
    if (end - first < least_points) continue;
    crossing.position = on_curve(crossing.position, {first, end}, geometry).value_or(crossing.position);
  }
}

}  // namespace driftline::truth
