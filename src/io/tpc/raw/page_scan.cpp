#include "io/tpc/raw/page_scan.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/text.hpp"
#include "io/tpc/loaded_pages.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::io {
namespace {

namespace rdh = tpc::raw::rdh;

// From O2's DAQID.h, RawDataTypes.h, RDHUtils.h and Triggers.h.
constexpr tpc::raw::Field<std::uint8_t> rdh_source{5};
constexpr tpc::raw::Field<std::uint32_t> rdh_trigger_type{32};
constexpr std::uint32_t time_frame_bit = 1U << 11;
constexpr std::array tpc_or_unset_sources{3, 0, 9, 255};
constexpr std::array monitor_fields{3U, 4U};  // Integrated digital currents, and sampled analogue ones.
constexpr std::array monitor_links{20, 25};
constexpr int sac_front_end = 46208;
constexpr std::array zero_suppressed_links{15, 21, 22};

}  // namespace

bool PageScan::is_wanted(const std::uint8_t* header) {
  if (std::ranges::count(tpc_or_unset_sources, rdh_source.in(header)) == 0) {
    ++foreign_pages_;
    return false;
  }
  if ((rdh_trigger_type.in(header)&time_frame_bit) != 0) frame_starts.insert(rdh::orbit.in(header));
  const int front_end = rdh::front_end.in(header);
  const int link = front_end % (1 << rdh::endpoint_shift);
  if (front_end == sac_front_end || std::ranges::count(monitor_links, link) > 0 ||
      std::ranges::count(monitor_fields, rdh::detector.in(header)) > 0) {
    ++monitor_pages_;
    return false;
  }
  const int card_link = rdh::link_id.in(header);
  // O2's writer leaves the detector field unset on the empty pages before a link's first data.
  const bool wanted =
      (rdh::detector.in(header) == rdh::zero_suppressed || rdh::used.in(header) == tpc::raw::rdh_bytes) &&
      std::ranges::count(zero_suppressed_links, link) > 0 &&
      (card_link == 0 || card_link == link || card_link == zero_suppressed_links.front());
  if (!wanted) ++other_tpc_pages_;
  return wanted;
}

std::size_t PageScan::take(const RawFile& file, std::uint64_t offset, std::uint64_t left,
                           std::vector<FoundPage>& pages) {
  const auto fault = [&](std::string cause) { return tpc::raw::PageError({offset, {}, std::move(cause), file.name}); };
  std::array<std::uint8_t, tpc::raw::rdh_bytes> bytes{};
  if (left < bytes.size()) throw fault(std::format("truncated after {} of its RDH's {} bytes", left, bytes.size()));
  read_bytes_at(*file.bytes, offset, bytes);
  const std::uint8_t* header = bytes.data();
  const int version = rdh::version.in(header);
  if (version < rdh::oldest_version || version > rdh::newest_version || rdh::size.in(header) != bytes.size()) {
    throw fault(std::format("no RDH of version 6 or 7 starts here: the version is {} and the size {}", version,
                            rdh::size.in(header)));
  }
  const std::uint16_t stride = rdh::stride.in(header) == 0 ? tpc::raw::page_bytes : rdh::stride.in(header);
  const std::uint16_t used = std::max<std::uint16_t>(rdh::used.in(header), bytes.size());
  if (stride < used) throw fault(std::format("it uses {} bytes, but the next page follows after {}", used, stride));
  if (left < (in_payloads ? used : stride))
    throw fault(std::format("truncated after {} of its {} bytes", left, stride));
  if (is_wanted(header)) {
    pages.push_back({&file, offset, rdh::orbit.in(header),
                     static_cast<std::uint16_t>(rdh::front_end.in(header) >> rdh::endpoint_shift), stride,
                     static_cast<std::uint16_t>(std::min<std::uint64_t>(stride, left))});
  }
  return stride;
}

void PageScan::add(const RawFile& file, std::uint64_t offset, std::uint64_t end, std::vector<FoundPage>& pages) {
  while (offset < end) {
    try {
      offset += take(file, offset, end - offset, pages);
    } catch (const tpc::raw::PageError& error) {
      if (!skip_bad_pages_) throw InputError(error.fault.text());
      report_.bad_pages.push_back(error.fault);
      std::vector<std::uint8_t> window(std::min<std::uint64_t>(tpc::raw::PageIndexer::window, end - offset));
      read_bytes_at(*file.bytes, offset, window);
      offset += tpc::raw::distance_to_next_rdh(window);
    }
  }
}

std::vector<std::string> PageScan::warnings() const {
  std::vector<std::string> kinds;
  const auto mention = [&](std::size_t count, std::string_view noun, std::string_view kind) {
    if (count > 0) kinds.push_back(std::format("{} {}", counted(count, noun), kind));
  };
  mention(foreign_blocks, "block", "of other detectors or data");
  mention(foreign_pages_, "page", "of other detectors");
  mention(monitor_pages_, "page", "of the current monitors");
  mention(other_tpc_pages_, "page", "of the TPC in no zero-suppressed format");
  std::vector<std::string> lines = report_.warnings();
  if (!kinds.empty()) lines.push_back("passed over " + joined(kinds));
  return lines;
}

}  // namespace driftline::io
