#include "lst/gpu/input.hpp"

namespace driftline::lst::on_gpu {
namespace {

/// Calls visit(place, each event's column) for all of the input's.
template <class Visit, class... Events>
void for_each_input_column(Visit visit, Events&... events) {
  std::size_t place = 0;
  visit(place++, events.sensor_ids...);
  visit(place++, events.x...);
  visit(place++, events.y...);
  visit(place++, events.z...);
  visit(place++, events.input_seeds.records...);
  visit(place++, events.cluster_size...);
  visit(place++, events.pixel_x...);
  visit(place++, events.pixel_y...);
  visit(place, events.pixel_z...);
}

}  // namespace

void GivenEvent::require_sound_places() const {
  device->require_on_device(view.sensor, "the hits' column sensor");
  device->require_on_device(view.x, "the hits' column x");
  device->require_on_device(view.y, "the hits' column y");
  device->require_on_device(view.z, "the hits' column z");
  device->require_on_device(view.cluster_size, "the hits' column cluster_size");
  const auto require_on_no_other = [&](auto values, std::string_view name) {
    if (is_on_device(values)) device->require_on_device(values, name);
  };
  require_on_no_other(view.seeds, "the list of seeds");
  require_on_no_other(view.pixel_x, "the column pixel_x");
  require_on_no_other(view.pixel_y, "the column pixel_y");
  require_on_no_other(view.pixel_z, "the column pixel_z");
}

EventView GivenEvent::request_on_host(gpu::Queue& queue, bool with_outer_hits) const {
  const auto request = [&]<class T>(std::span<T>& values) {
    if (is_on_device(values)) values = queue.request(gpu::Span<T>(values.data(), static_cast<int>(values.size())));
  };
  const auto request_all = [&](auto&... columns) { (request(columns), ...); };
  EventView on_host = view;
  request_all(on_host.seeds, on_host.pixel_x, on_host.pixel_y, on_host.pixel_z);
  if (with_outer_hits) request_all(on_host.sensor, on_host.x, on_host.y, on_host.z, on_host.cluster_size);
  return on_host;
}

InputRoom::Lengths InputRoom::lengths_of(const DetectorView& detector, const EventView& view) {
  const EventColumns event = with_input(detector, view);
  Lengths lengths{};
  for_each_input_column([&](std::size_t place, const auto& column) { lengths.at(place) = column.rows.bound; }, event);
  return lengths;
}

InputRoom::InputRoom(gpu::Queue& queue, const DetectorView& detector, const EventView& view,
                     const gpu::Forecast* lengths)
    : columns_(with_input(detector, view)), lengths_(queue.allocate<std::uint32_t>(std::tuple_size_v<Lengths>)) {
  const auto make_room = [&]<class Id, class T>(std::size_t place, Column<Id, const T>& column) {
    const int room = lengths != nullptr ? lengths->room_for(place) : column.rows.bound;
    column = {queue.allocate<T>(room).data(), {room, lengths_.data() + place}};
  };
  for_each_input_column(make_room, columns_);
  columns_.input_seeds.rows = columns_.input_seeds.records.rows;
}

void InputRoom::fill(gpu::Queue& queue, const GivenEvent& given) const {
  const Lengths lengths = lengths_of(columns_, given.view);
  queue.write(lengths_, std::span<const std::uint32_t>(lengths));
  const auto send = [&]<class Id, class T>(std::size_t /*place*/, Column<Id, const T> to, Column<Id, const T> from) {
    const gpu::Span<T> room(const_cast<T*>(to.data), to.rows.bound);
    if (given.is_on_device(from.all())) {
      queue.copy(room, gpu::Span<const T>(from.data, from.rows.bound));
    } else {
      queue.write(room, from.all());
    }
  };
  const EventColumns event = with_input(columns_, given.view);
  for_each_input_column(send, columns_, event);
}

}  // namespace driftline::lst::on_gpu
