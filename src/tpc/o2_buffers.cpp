#include "tpc/o2_buffers.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "driftline/error.hpp"

namespace driftline::tpc {
namespace {

std::size_t count_digits(O2Sectors sectors) {
  std::size_t count = 0;
  for (const auto& digits : sectors) count += digits.size();
  return count;
}

/// Where each of the result's rows starts in a flat buffer, and then their end.
std::vector<std::size_t> flat_starts(const PackedResult& result, std::size_t rows, std::size_t counts) {
  if (counts % rows != 0)
    throw InputError(std::format("{} counts are not those of whole sectors of {} rows", counts, rows));
  std::vector<std::size_t> starts{0};
  starts.reserve(result.rows.size() + 1);
  std::size_t earliest = 0;
  for (const ClusterRow<PackedCluster>& row : result.rows) {
    const std::size_t place = row.sector * rows + row.row;
    if (row.row >= rows || place < earliest) {
      throw InputError(std::format("the result's sector {}, row {} is out of order, or beyond this finder's {} rows",
                                   row.sector, row.row, rows));
    }
    if (place >= counts)
      throw InputError(
          std::format("the result has sector {}, but the counts end after {} sectors", row.sector, counts / rows));
    earliest = place + 1;
    starts.push_back(starts.back() + row.clusters.size());
  }
  return starts;
}

}  // namespace

void require_within_limits(O2Sectors sectors) {
  if (sectors.size() > max_sectors)
    throw InputError(std::format("{} sectors are over the limit of {}", sectors.size(), max_sectors));
  if (const std::size_t count = count_digits(sectors); count > max_digits)
    throw InputError(std::format("{} digits are over the limit of {}", count, max_digits));
}

Digits columns_of(O2Sectors sectors) {
  Digits columns;
  columns.reserve(count_digits(sectors));
  for (int sector = 0; sector < std::ssize(sectors); ++sector) {
    for (const O2Digit& digit : sectors[sector]) {
      if (digit.sector() != sector) {
        throw InputError(std::format("digit {} (sector {}, row {}, pad {}, time {}): its CRU {} is not in this sector",
                                     columns.size(), sector, digit.row, digit.pad, digit.time, digit.cru));
      }
      columns.add({static_cast<std::uint8_t>(sector), digit.row, digit.pad, digit.time}, digit.charge);
    }
  }
  return columns;
}

std::size_t flatten(const PackedResult& result, std::size_t rows, const Executor& executor,
                    std::span<PackedCluster> clusters, std::span<std::uint32_t> counts) {
  const std::vector<std::size_t> starts = flat_starts(result, rows, counts.size());
  if (starts.back() > clusters.size()) return starts.back();
  std::ranges::fill(counts, 0);
  executor.for_each(result.rows.size(), [&](std::size_t index) {
    const ClusterRow<PackedCluster>& row = result.rows[index];
    if (row.clusters.empty()) return;
    counts[row.sector * rows + row.row] = static_cast<std::uint32_t>(row.clusters.size());
    std::memcpy(&clusters[starts[index]], row.clusters.data(), row.clusters.size() * sizeof(PackedCluster));
  });
  return starts.back();
}

}  // namespace driftline::tpc
