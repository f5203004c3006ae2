#include "tpc/regular_input.hpp"

#include "driftline/tpc/raw/walk.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/o2_buffers.hpp"

namespace driftline::tpc {
namespace {

/// Threads meet faults in no fixed order, so the one to report is found by a plain walk.
void refuse_first_bad_page(const PageView& pages) {
  for (const raw::PageIndex::Stream& stream : pages.index->streams)
    raw::walk_pages(stream, pages.bytes_of, [](const auto&) {});
}

}  // namespace

void with_regular_input(const Call& call, const std::function<void(const Call&)>& find) {
  try {
    find(call);
  } catch (const raw::PageError&) {
    refuse_first_bad_page(*call.pages);
    throw;
  } catch (const IrregularDigits&) {
    if (call.pages) {
      refuse_first_bad_page(*call.pages);
      throw;
    }
    const Digits sorted =
        checked_order(call.o2_sectors.empty() ? call.digits : columns_of(call.o2_sectors).view(), call.setup)
            .sorted_digits();
    find({{.digits = sorted.view(), .stretch = call.stretch}, call.setup, call.request, call.exact_times_from});
  }
}

}  // namespace driftline::tpc
