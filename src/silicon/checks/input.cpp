#include "silicon/checks/input.hpp"

#include <format>

#include "driftline/error.hpp"
#include "silicon/detector/module_name.hpp"

namespace driftline::silicon {
namespace {

[[noreturn]] void refuse(const EventView& event, std::size_t row, const Module& module, const Hit<float>& hit) {
  if (!is_sound(Hit<float>{hit.position, 1, 1})) {
    throw InputError(std::format("hit {} is at ({}, {}, {}), which is not within {:.0f} mm of the origin", row,
                                 event.x[row], event.y[row], event.z[row], furthest_hit / cm_per_mm));
  }
  if (!event.sigma_u.empty()) {
    throw InputError(std::format("hit {} has the errors {} and {} mm, and both must be from {:g} to {:g}", row,
                                 event.sigma_u[row], event.sigma_v[row], finest_error / cm_per_mm,
                                 0.5F * furthest_hit / cm_per_mm));
  }
  throw InputError(std::format(
      "hit {} has no errors, and its {} no pitch; give either, or the settings hit_error_u and hit_error_v in mm", row,
      name_of(module)));
}

}  // namespace

void require_sound_sizes(const EventView& event) {
  const std::size_t count = event.x.size();
  if (count > max_hits_per_event)
    throw InputError(std::format("{} hits are over the limit of {}", count, max_hits_per_event));
  const auto require = [&](std::string_view name, std::size_t size, bool may_be_empty = false) {
    if (size != count && (!may_be_empty || size > 0))
      throw InputError(std::format("the column {} has {} values for {} hits", name, size, count));
  };
  require("y", event.y.size());
  require("z", event.z.size());
  require("module", event.module.size());
  require("sigma_u", event.sigma_u.size(), event.sigma_v.empty());
  require("sigma_v", event.sigma_v.size(), event.sigma_u.empty());
  require("size_u", event.size_u.size(), event.size_v.empty());
  require("size_v", event.size_v.size(), event.size_u.empty());
}

void require_sound_values(const EventView& event, const Setup& setup) {
  const auto modules = setup.geometry.modules();
  std::vector<int> in_row(setup.layout.sheets.size() * LayerCells::rows);
  for (std::size_t row = 0; row < event.x.size(); ++row) {
    const std::uint32_t module = event.module[row];
    if (module >= modules.size())
      throw InputError(
          std::format("hit {} names module {}, and {} has {}", row, module, setup.geometry.name(), modules.size()));
    const ModuleRow& own = setup.detector.modules[ModuleId::at(module)];
    const Hit<float> hit = hit_of(event, InputId::at(row), own);
    if (!is_sound(hit)) refuse(event, row, modules[module], hit);
    const int around = LayerCells::row_of(angle_of(hit.position.x, hit.position.y)) % LayerCells::rows;
    if (++in_row[own.layer.value * LayerCells::rows + around] > max_hits_per_row) {
      throw InputError(
          std::format("the {}th of a turn around {} is over the limit of {} hits; is this more than one event?",
                      LayerCells::rows, name_of(modules[module]), max_hits_per_row));
    }
  }
}

}  // namespace driftline::silicon
