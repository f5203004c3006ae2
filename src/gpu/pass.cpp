#include "gpu/pass.hpp"

#include <algorithm>
#include <stdexcept>

namespace driftline::gpu {

namespace {

int as_room(std::size_t length) {
  if (length >= INT32_MAX) throw DeviceMemoryError("it makes more objects of one kind than can be numbered");
  return static_cast<int>(length);
}

}  // namespace

std::optional<int> Pass::forecast_room() const {
  constexpr std::size_t spare = 256;
  if (forecast_.empty()) return std::nullopt;
  return as_room(std::size_t{forecast_.at(lists_)} * 5 / 4 + spare);
}

Room Pass::room_for(Span<const std::uint32_t> scanned) {
  if (lists_ == Status::most_lists) throw std::logic_error("a pass has made too many lists");
  const Span<const std::uint32_t> length = scanned.part(scanned.size() - 1, 1);
  const std::optional<int> forecast = forecast_room();
  const int room = forecast ? *forecast : as_room(queue.fetch(length).front());
  return {{room, length.data()}, lists_++, status};
}

Outcome Pass::finish() {
  const Status& reached = queue.fetch(status).front();
  if (reached.outcome == Outcome::outgrown) forecast_.clear();
  if (reached.outcome != Outcome::complete) return reached.outcome;
  forecast_.resize(lists_);
  // One large job is forgotten over the next few dozen.
  for (int list = 0; list < lists_; ++list)
    forecast_[list] = std::max(reached.lengths[list], forecast_[list] - forecast_[list] / 32);
  return Outcome::complete;
}

}  // namespace driftline::gpu
