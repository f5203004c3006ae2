#pragma once

#include "driftline/tpc/cluster_finder.hpp"

namespace driftline::tpc {

class DeviceDigits {
 public:
  DeviceDigits(const Digits& digits, const Execution& execution)
      : sector_(DeviceArray<std::uint8_t>::copy_of(digits.sector, execution)),
        row_(DeviceArray<std::uint16_t>::copy_of(digits.row, execution)),
        pad_(DeviceArray<std::uint16_t>::copy_of(digits.pad, execution)),
        time_(DeviceArray<std::int32_t>::copy_of(digits.time, execution)),
        charge_(DeviceArray<float>::copy_of(digits.charge, execution)) {}

  [[nodiscard]] DigitView view() const {
    return {sector_.span(), row_.span(), pad_.span(), time_.span(), charge_.span()};
  }

 private:
  DeviceArray<std::uint8_t> sector_;
  DeviceArray<std::uint16_t> row_;
  DeviceArray<std::uint16_t> pad_;
  DeviceArray<std::int32_t> time_;
  DeviceArray<float> charge_;
};

template <class Record>
BasicResult<Record> on_host(const BasicDeviceResult<Record>& result) {
  BasicResult<Record> copy{.noisy_pads = result.noisy_pads, .summary = result.summary};
  for (const DeviceSector<Record>& sector : result.sectors) {
    const std::vector<Record> clusters = sector.clusters.to_host();
    const std::vector<std::uint32_t> starts = sector.row_starts.to_host();
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
      copy.rows.push_back({sector.sector,
                           static_cast<std::uint16_t>(row),
                           {clusters.begin() + starts[row], clusters.begin() + starts[row + 1]}});
    }
  }
  return copy;
}

}  // namespace driftline::tpc
