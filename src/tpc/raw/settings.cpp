#include "driftline/tpc/raw/settings.hpp"

namespace driftline::tpc::raw {

std::vector<Setting> describe(Settings& settings) {
  return {
      {settings.first_orbit,
       {"first_orbit", "tfStartOrbit", -1, UINT32_MAX, "orbits",
        "The orbit that starts at time bin 0; -1 takes that of the first page of each sector's first endpoint"}},
      {settings.triggered,
       {"triggered", "tpcTriggeredMode", 0, 1, "", "The pages hold one triggered event, which ends by time bin 600"}},
      {settings.skip_bad_pages,
       {"skip_bad_pages", "", 0, 1, "", "Leave out and report damaged pages, instead of stopping at the first"}},
      {settings.orbits_per_frame,
       {"orbits_per_frame", "nHBFPerTF", 0, 1e6, "orbits",
        "The length of the frames in .raw files; 0 goes by the pages' trigger bits"}},
  };
}

void check(Settings settings) {
  for (const Setting& setting : describe(settings)) setting.check();
}

}  // namespace driftline::tpc::raw
