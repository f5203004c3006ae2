#pragma once

#include <format>
#include <string>

#include "driftline/silicon/geometry.hpp"

namespace driftline::silicon {

inline std::string name_of(const Module& module) {
  return std::format("module {} of layer {} in volume {}", module.module_id, module.layer_id, module.volume_id);
}

}  // namespace driftline::silicon
