#include "tpc/regular_input.hpp"

#include "driftline/tpc/raw/walk.hpp"
#include "tpc/digit_checks.hpp"

namespace driftline::tpc {
namespace {

/// Threads meet faults in no fixed order, so the one to report is found by a plain walk.
void refuse_first_bad_page(const PageView& pages) {
  for (const raw::PageIndex::Stream& stream : pages.index->streams)
    raw::walk_pages(stream, pages.bytes_of, [](const auto&) {});
}

Digits checked_and_sorted(const Job& job) {
  require_valid_digits(job.digits, job.setup);
  const CellOrder order(job.digits);
  require_distinct_cells(job.digits, order, job.setup);
  return order.sorted_digits();
}

}  // namespace

void with_regular_input(const Job& job, const std::function<void(const Job&)>& find) {
  try {
    find(job);
  } catch (const raw::PageError&) {
    refuse_first_bad_page(*job.pages);
    throw;
  } catch (const IrregularDigits&) {
    if (job.pages) {
      refuse_first_bad_page(*job.pages);
      throw;
    }
    const Digits sorted = checked_and_sorted(job);
    find({{.digits = sorted.view(), .stretch = job.stretch}, job.setup, job.request, job.exact_times_from});
  }
}

}  // namespace driftline::tpc
