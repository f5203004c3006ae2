#include "driftline/lst/settings.hpp"
#include "bindings.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/silicon/settings.hpp"
#include "driftline/sim/silicon/simulation.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/sim/tracker/simulation.hpp"

namespace driftline::python {
namespace {

/// The defaults, changed by `assignments`.
template <class Settings>
SettingRows assigned(const Assignments& assignments) {
  Settings settings;
  io::configure(describe(settings), std::nullopt, assignments);
  return export_settings(describe(settings));
}

}  // namespace

SettingRows export_settings(std::span<const Setting> settings) {
  SettingRows rows;
  for (const Setting& setting : settings) {
    const Setting::Description& about = setting.description();
    rows.emplace_back(about.name, about.alias, setting.text(), setting.allowed(), about.unit, about.help);
  }
  return rows;
}

void bind_settings(nb::module_& module) {
  module.def("tpc_settings", assigned<jobs::TpcJobSettings>);
  module.def("tpc_simulation_settings", assigned<sim::TpcSettings>);
  module.def("lst_settings", assigned<lst::Settings>);
  module.def("lst_simulation_settings", assigned<sim::LstSettings>);
  module.def("silicon_settings", assigned<silicon::Settings>);
  module.def("silicon_simulation_settings", assigned<sim::SiliconSettings>);
}

}  // namespace driftline::python
