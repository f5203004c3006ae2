#pragma once

#include <span>

#include "driftline/tpc/raw_dense_walker.hpp"
#include "driftline/tpc/raw_improved_walker.hpp"
#include "driftline/tpc/raw_row_walker.hpp"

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

}  // namespace driftline::tpc::raw
