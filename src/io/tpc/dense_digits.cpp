#include "io/tpc/dense_digits.hpp"

#include <array>
#include <cstring>
#include <ranges>

#include "core/text.hpp"
#include "io/table/number_types.hpp"

namespace driftline::io {
namespace {

/// An axis that the array lacks has one entry.
struct Axis {
  std::string_view name;
  std::int64_t limit;
  bool given = false;
  std::int64_t size = 1;
  std::int64_t stride = 0;
};

std::array<Axis, 4> axes_of(const DenseArray& array, std::string_view names) {
  std::array<Axis, 4> axes{{{"sector", tpc::max_sectors},
                            {"time", tpc::max_time_bin},
                            {"row", tpc::max_rows},
                            {"pad", tpc::max_pads_per_row}}};
  std::vector<std::string> sizes;
  sizes.reserve(array.shape.size());
  for (const std::int64_t size : array.shape) sizes.push_back(std::to_string(size));
  const auto unusable = [&] {
    return InputError(
        std::format("--axes must name each axis of this array of shape ({}) once, from pad, time and "
                    "optionally row and sector, as in pad,time,row; it is '{}'",
                    joined(sizes), names));
  };
  std::size_t count = 0;
  for (const auto name : std::views::split(names, ',')) {
    auto* axis = std::ranges::find(axes, lower_case(trimmed({name.begin(), name.end()})), &Axis::name);
    if (axis == axes.end() || axis->given || count == array.shape.size()) throw unusable();
    *axis = {axis->name, axis->limit, true, array.shape[count], array.byte_strides[count]};
    if (axis->size > axis->limit) {
      throw InputError(
          std::format("the {} axis has {} entries, over the limit of {}", axis->name, axis->size, axis->limit));
    }
    ++count;
  }
  if (count != array.shape.size() || !axes[1].given || !axes[3].given) throw unusable();
  return axes;
}

}  // namespace

void require_usable_axes(const DenseArray& array, std::string_view axes) { axes_of(array, axes); }

LoadedDigits digits_of(const DenseArray& array, std::string_view axes) {
  const auto [sectors, times, rows, pads] = axes_of(array, axes);
  tpc::Geometry geometry = tpc::Geometry::rectangular(static_cast<int>(rows.size), static_cast<int>(pads.size));
  const auto digits = std::make_shared<tpc::Digits>();
  with_number_type(array.kind, array.item_bytes, [&]<class T>(T value) {
    for (int sector = 0; sector < sectors.size; ++sector) {
      for (int time = 0; time < times.size; ++time) {
        for (int row = 0; row < rows.size; ++row) {
          const std::byte* line = array.data + sector * sectors.stride + time * times.stride + row * rows.stride;
          for (int pad = 0; pad < pads.size; ++pad) {
            std::memcpy(&value, line + pad * pads.stride, sizeof value);
            if (value == 0) continue;
            digits->add({static_cast<std::uint8_t>(sector), static_cast<std::uint16_t>(row),
                         static_cast<std::uint16_t>(pad), time},
                        convert_number<float>(value));
          }
        }
      }
    }
  });
  return {digits->view(), std::move(geometry), digits};
}

}  // namespace driftline::io
