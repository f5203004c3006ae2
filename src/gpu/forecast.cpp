#include "gpu/forecast.hpp"

#include <algorithm>
#include <utility>

#include "driftline/device.hpp"

namespace driftline::gpu {

int as_room(std::size_t length) {
  if (length >= INT32_MAX) throw DeviceMemoryError("it makes more objects of one kind than can be numbered");
  return static_cast<int>(length);
}

int Forecast::room_for(std::size_t list) const {
  constexpr std::size_t spare = 256;
  return as_room(std::size_t{lengths_.at(list)} * 5 / 4 + spare);
}

bool Forecast::is_served_by(const Forecast& earlier) const {
  std::size_t had = 0;
  std::size_t wanted = 0;
  for (std::size_t list = 0; list < lengths_.size(); ++list) {
    if (std::cmp_greater(lengths_[list], earlier.room_for(list))) return false;
    had += earlier.room_for(list);
    wanted += room_for(list);
  }
  return had <= 2 * wanted;
}

void Forecast::learn(std::span<const std::uint32_t> lengths) {
  lengths_.resize(lengths.size());
  // One large job is forgotten over the next few dozen.
  for (std::size_t list = 0; list < lengths.size(); ++list)
    lengths_[list] = std::max(lengths[list], lengths_[list] - lengths_[list] / 32);
  is_trusted_ = true;
}

}  // namespace driftline::gpu
