#pragma once

#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc::raw {

/// The only pad plane that the page formats can address.
inline const Geometry& alice_plane() {
  static const Geometry plane = Geometry::alice();
  return plane;
}

}  // namespace driftline::tpc::raw
