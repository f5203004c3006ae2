#pragma once

#include <string>
#include <string_view>

#include "driftline/lst/conditions.hpp"
#include "driftline/lst/geometry.hpp"
#include "driftline/lst/networks.hpp"
#include "driftline/silicon/geometry.hpp"
#include "driftline/silicon/networks.hpp"
#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/tpc/raw/channel_map.hpp"

// What changes a result but is no setting is recorded after the settings, in comments of their TOML. Digests are of the
// values in use, so the name, format and order of a file do not matter. They reveal mistakes, not forgery.

namespace driftline::jobs {

/// "# name: value", or nothing for an empty value.
std::string note(std::string_view name, std::string_view value);

std::string notes_on(const tpc::Geometry& geometry);
std::string notes_on(const tpc::Calibration& calibration);
std::string notes_on(const tpc::raw::ChannelMap& map);
std::string notes_on(const lst::Geometry& geometry);
std::string notes_on(const lst::FieldMap& map);
std::string notes_on(const lst::Conditions& conditions);
std::string notes_on(const lst::Networks& networks);
std::string notes_on(const silicon::Geometry& geometry);
std::string notes_on(const silicon::Networks& networks);

}  // namespace driftline::jobs
