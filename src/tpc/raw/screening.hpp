#pragma once

#include "driftline/tpc/raw/index.hpp"

namespace driftline::tpc::raw {

/// Calls `check`. With skip_bad_pages, a PageError from it goes into the report instead of to the caller.
template <class Check>
bool passes(const Settings& settings, Report& report, Check check) {
  try {
    check();
    return true;
  } catch (const PageError& error) {
    if (!settings.skip_bad_pages) throw;
    report.bad_pages.push_back(error.fault);
    return false;
  }
}

/// Places the pages of one endpoint in the frame, and checks them against one another.
void screen(PageIndex::Stream& pages, Format format, std::uint32_t first_orbit, const Settings& settings,
            const PageLoader& bytes_of, Report& report);

}  // namespace driftline::tpc::raw
