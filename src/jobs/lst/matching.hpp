#pragma once

#include <span>

#include "driftline/io/table.hpp"
#include "truth/tracker/match.hpp"

namespace driftline::jobs {

/// With the columns particle, fake and duplicate, from an association for each row.
io::Table with_match_flags(const io::Table& candidates, std::span<const truth::Association> associations);

/// LST's programs look for its ntuple under this name.
inline constexpr const char* ntuple_tree = "tree";
/// Throws InputError if the format of `output` cannot hold that ntuple.
void require_ntuple_format(const std::filesystem::path& output);

}  // namespace driftline::jobs
