#include <algorithm>
#include <tuple>

#include "bindings.hpp"
#include "driftline/lst/settings.hpp"
#include "driftline/sim/lst_simulation.hpp"
#include "driftline/sim/tpc_simulation.hpp"
#include "driftline/tpc/raw_settings.hpp"
#include "driftline/tpc/settings.hpp"

namespace driftline::python {
namespace {

/// The defaults of `Structs`, changed by `assignments`.
template <class... Structs>
nb::list assigned(const Assignments& assignments) {
  return std::apply(
      [&](auto&&... structs) {
        std::vector<Setting> settings;
        (std::ranges::copy(describe(structs), std::back_inserter(settings)), ...);
        for (const auto& [name, value] : assignments) assign(settings, name, value);
        return export_settings(settings);
      },
      std::tuple<Structs...>{});
}

}  // namespace

nb::list export_settings(std::span<const Setting> settings) {
  nb::list rows;
  for (const Setting& setting : settings) {
    const Setting::Description& about = setting.description();
    rows.append(nb::make_tuple(about.name, about.alias, setting.text(), setting.allowed(), about.unit, about.help));
  }
  return rows;
}

void bind_settings(nb::module_& module) {
  module.def("tpc_settings", assigned<tpc::Settings, tpc::raw::Settings>);
  module.def("tpc_simulation_settings", assigned<sim::TpcSettings>);
  module.def("lst_settings", assigned<lst::Settings>);
  module.def("lst_simulation_settings", assigned<sim::LstSettings>);
}

}  // namespace driftline::python
