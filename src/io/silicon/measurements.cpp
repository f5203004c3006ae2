// ACTS's measurements: local positions with variances. Where an axis is not measured, both are 0.
#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "driftline/error.hpp"
#include "io/silicon/parts.hpp"

namespace driftline::io {

void take_measurements(Columns& columns, const silicon::Geometry& geometry, silicon::Event& hits) {
  constexpr float rounding = 0.1F;  // Margin, in mm: a geometry may have only six digits.
  const std::vector<float> u = finite_floats(columns, "local0");
  const std::vector<float> v = finite_floats(columns, "local1");
  hits.sigma_u = finite_floats(columns, "var_local0");
  hits.sigma_v = finite_floats(columns, "var_local1");
  const bool has_positions = hits.x.size() == u.size();
  for (std::size_t row = 0; row < u.size(); ++row) {
    const silicon::Module& module = geometry.modules()[hits.module[row]];
    float& along_u = hits.sigma_u[row];
    float& along_v = hits.sigma_v[row];
    if (along_u < 0 || along_v < 0 || along_u + along_v == 0) {
      throw InputError(std::format("row {}: the variances are {} and {}; neither may be negative, and only one 0", row,
                                   along_u, along_v));
    }
    // A strip is hit anywhere along its length.
    const auto error = [](float variance, float half_length) {
      return variance > 0 ? std::sqrt(variance) : half_length * std::numbers::inv_sqrt3_v<float>;
    };
    along_u = error(along_u, std::max(module.min_half_u, module.max_half_u));
    along_v = error(along_v, module.half_v);

    if (!has_positions) {
      hits.x.push_back(module.centre.x + u[row] * module.u.x + v[row] * module.v.x);
      hits.y.push_back(module.centre.y + u[row] * module.u.y + v[row] * module.v.y);
      hits.z.push_back(module.centre.z + u[row] * module.u.z + v[row] * module.v.z);
      continue;
    }
    const silicon::Vector3<float> local = local_position(hits, row, module);
    if (const float distance = std::hypot(local.x - u[row], local.y - v[row], local.z); distance > rounding) {
      throw InputError(
          std::format("row {}: by {}, its local and global positions are {:.3g} mm apart; is that these "
                      "measurements' own?",
                      row, geometry.name(), distance));
    }
  }
}

}  // namespace driftline::io
