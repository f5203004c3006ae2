#pragma once

#include <algorithm>
#include <span>

#include "driftline/tpc/raw/dense_walker.hpp"
#include "driftline/tpc/raw/improved_walker.hpp"
#include "driftline/tpc/raw/row_walker.hpp"

// A walker serves one endpoint. walker.walk(pages, index, bytes_of, visit) calls `visit` with a LinkBlock or RowBlock
// for all that starts in pages[index], in the page's order.
//
// - `pages` are the endpoint's, in order, placed in the frame and without the empty ones.
// - bytes_of(page) gives at least the page's used bytes, which must last until it is called again. It is also asked
//   for the next page if a block spills over.
// - A new walker may start at any page. It refuses cells that it has met before, so give it each page once.
// - A fault throws PageError, and the page's earlier blocks have then been visited. None is left in pages that were
//   indexed with skip_bad_pages.
// - The walk is inlined into its caller, and so uses the caller's instruction set.

namespace driftline::tpc::raw {

/// Calls `action` with a new walker for the page's format and endpoint.
template <class Action>
void with_walker(const Page& page, Action action) {
  const EndpointLayout& layout = endpoint_layout(page.region(), page.endpoint);
  switch (page.format) {
    case Format::row_10bit:
    case Format::row_12bit: action(RowWalker(layout)); break;
    case Format::link_improved: action(ImprovedWalker(layout)); break;
    case Format::link_dense: action(DenseWalker(layout)); break;
  }
}

/// Walks all of `pages`. `visit` takes both kinds of block.
template <class Load, class Visit>
void walk_pages(std::span<const Page> pages, const Load& bytes_of, Visit visit) {
  if (pages.empty()) return;
  with_walker(pages.front(), [&](auto walker) {
    for (std::size_t index = 0; index < pages.size(); ++index) walker.walk(pages, index, bytes_of, visit);
  });
}

/// The first of `pages` that may have a block at `time` or later, or their number.
inline std::size_t first_page_reaching(std::span<const Page> pages, std::int32_t time) {
  constexpr int longest_page = 512;
  const auto near = std::ranges::lower_bound(pages, std::int64_t{time} - longest_page, {},
                                             [](const Page& page) { return std::int64_t{page.first_time}; });
  const auto reaches = [&](const Page& page) { return page.blocks > 0 && page.last_time >= time; };
  return std::find_if(near, pages.end(), reaches) - pages.begin();
}

/// Walks the pages that may have a block from `begin` up to `end`, and so also visits some blocks around those times.
template <class Load, class Visit>
void walk_times(std::span<const Page> pages, std::int32_t begin, std::int32_t end, const Load& bytes_of,
                Visit&& visit) {
  const std::size_t first = first_page_reaching(pages, begin);
  if (first == pages.size() || begin >= end) return;
  with_walker(pages[first], [&](auto walker) {
    for (std::size_t index = first; index < pages.size() && pages[index].first_time < end; ++index)
      walker.walk(pages, index, bytes_of, visit);
  });
}

}  // namespace driftline::tpc::raw
