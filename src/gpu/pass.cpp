#include "gpu/pass.hpp"

#include <stdexcept>

namespace driftline::gpu {

std::optional<int> Pass::forecast_room() const {
  return forecast_.is_trusted() ? std::optional(forecast_.room_for(lists_)) : std::nullopt;
}

Room Pass::room_for(Span<const std::uint32_t> scanned) {
  if (lists_ == Status::most_lists) throw std::logic_error("a pass has made too many lists");
  const Span<const std::uint32_t> length = scanned.part(scanned.size() - 1, 1);
  const std::optional<int> forecast = forecast_room();
  const int room = forecast ? *forecast : as_room(queue.fetch(length).front());
  return {{room, length.data()}, lists_++, status};
}

Report Pass::request_report() const { return {queue.request(status).data(), lists_}; }

Outcome Pass::finish() {
  const Report report = request_report();
  queue.wait();
  return report.teach(forecast_);
}

Outcome Report::teach(Forecast& forecast) const {
  if (status->outcome == Outcome::outgrown) forecast.doubt();
  if (status->outcome == Outcome::complete) forecast.learn(std::span(status->lengths).first(lists));
  return status->outcome;
}

}  // namespace driftline::gpu
