#pragma once

#include <string>
#include <vector>

#include "driftline/tpc/raw/channel_map.hpp"
#include "driftline/tpc/raw/index.hpp"

namespace driftline::tpc {

/// Borrowed raw pages of one time frame, or of some of its sectors.
struct PageView {
  const raw::PageIndex* index;
  /// Several threads call it, and its bytes must last as long as the view. raw::pages_in() makes one.
  raw::PageLoader bytes_of;
  const raw::ChannelMap* map = nullptr;  ///< Needed for link-based pages.
};

/// Warnings for a channel map and for page settings that cannot act on an input. `pages` is null for digits.
std::vector<std::string> idle_page_settings(const raw::Settings& settings, bool has_map, const raw::PageIndex* pages);

}  // namespace driftline::tpc
