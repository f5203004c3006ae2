#include <algorithm>
#include <format>

#include "driftline/tpc/raw/page.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::tpc::raw {
namespace {

bool has_known_layout(const std::uint8_t* bytes) {
  const int version = rdh::version.in(bytes);
  return version >= rdh::oldest_version && version <= rdh::newest_version && rdh::size.in(bytes) == rdh_bytes;
}

Page fields_of(const std::uint8_t* bytes, std::uint64_t offset) {
  const int front_end = rdh::front_end.in(bytes);
  const int stride = rdh::stride.in(bytes);
  return {.offset = offset,
          .orbit = rdh::orbit.in(bytes),
          .cru = static_cast<std::uint16_t>(front_end >> rdh::cru_shift),
          .counter = rdh::page_counter.in(bytes),
          .used = rdh::used.in(bytes),
          .stride = static_cast<std::uint16_t>(stride == 0 ? page_bytes : stride),
          .endpoint = static_cast<std::uint8_t>((front_end >> rdh::endpoint_shift) % 2),
          .link_id = static_cast<std::uint8_t>(front_end % (1 << rdh::endpoint_shift))};
}

std::optional<std::string> why_invalid(const Page& page) {
  if (page.sector() >= sectors) return std::format("the TPC has CRUs 0 to {}", sectors * regions - 1);
  constexpr std::array link_ids{link_id_of(Format::row_12bit), link_id_of(Format::link_improved),
                                link_id_of(Format::link_dense)};
  if (std::ranges::count(link_ids, page.link_id) == 0) {
    return std::format("link id {} is not one of zero-suppressed data (15, 21 or 22)", page.link_id);
  }
  if (page.used < rdh_bytes || page.used > page_bytes) {
    return std::format("it claims to use {} bytes, and a page uses {} to {}", page.used, rdh_bytes, page_bytes);
  }
  if (page.stride < page.used || page.stride > page_bytes) {
    return std::format("the offset to the next page must be {} to {}, not {}", page.used, page_bytes, page.stride);
  }
  return std::nullopt;
}

}  // namespace

Page read_rdh(Bytes bytes, std::uint64_t offset) {
  if (bytes.size() < rdh_bytes) {
    std::optional<int> cru;
    if (std::ssize(bytes) >= rdh::front_end.offset + 2) cru = rdh::front_end.in(bytes.data()) >> rdh::cru_shift;
    throw PageError({offset, cru, std::format("truncated after {} of its RDH's {} bytes", bytes.size(), rdh_bytes)});
  }
  const Page page = fields_of(bytes.data(), offset);
  if (!has_known_layout(bytes.data())) {
    refuse(page, std::format("no RDH of version 6 or 7 starts here: the version is {} and the size {}",
                             rdh::version.in(bytes.data()), rdh::size.in(bytes.data())));
  }
  if (const auto cause = why_invalid(page)) refuse(page, *cause);
  if (bytes.size() < page.stride) {
    refuse(page, std::format("truncated after {} of its {} bytes", bytes.size(), page.stride));
  }
  return page;
}

std::size_t distance_to_next_rdh(Bytes bytes) {
  for (std::size_t distance = 1; distance < page_bytes && distance + rdh_bytes <= bytes.size(); ++distance) {
    if (has_known_layout(&bytes[distance]) && !why_invalid(fields_of(&bytes[distance], 0))) return distance;
  }
  return std::min<std::size_t>(page_bytes, bytes.size());
}

}  // namespace driftline::tpc::raw
