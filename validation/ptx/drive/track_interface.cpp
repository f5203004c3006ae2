// A caller with streams, memory and a current GPU of its own hands over hits.

#include "caller.hpp"
#include "driftline/device.hpp"
#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"

namespace driftline::drive {

bool check_track_interface(float pileup) {
  const lst::Geometry geometry = lst::Geometry::builtin();
  const lst::Event event =
      sim::LstSimulation(geometry, {.workload = sim::Workload::collisions, .pileup = pileup}).event(0).event;
  const lst::Result expected = lst::TrackFinder(geometry, {}, {}, on_cpu).find(event.view());

  cudaSetDevice(0);
  bool equal = true;
  {
    const auto sensor = DeviceArray<std::uint32_t>::copy_of(event.sensor, on_second);
    const auto on_device = [](const std::vector<float>& column) {
      return DeviceArray<float>::copy_of(column, on_second);
    };
    const auto x = on_device(event.x);
    const auto y = on_device(event.y);
    const auto z = on_device(event.z);
    const auto pixel_z = on_device(event.pixel_z);
    const auto late = on_device(event.pixel_z);
    lst::EventView view{sensor.span(), x.span(),      y.span(),    z.span(),       event.seeds, {},
                        event.pixel_x, event.pixel_y, late.span(), event.beam_spot};
    const lst::TrackFinder finder(geometry, {}, {}, on_second);
    lst::Result found;
    const auto finds = [&](After after) {
      finder.find_on_device(found, view, after);
      return found.candidates == expected.candidates;
    };
    // The later passes replay a graph, and free no memory, which would run every stream.
    count_as("interface", [&] {
      for (int pass = 0; pass < 3; ++pass) equal &= finds(After::nothing());
    });
    require_current(0, "finding tracks");
    require_waits(late.span(), pixel_z.span(), finds);

    const auto find = [&] { finder.find_on_device(found, view); };
    const auto on_first = DeviceArray<lst::Seed>::copy_of(event.seeds, on_gpu);
    view.seeds = on_first.span();
    require_refusal(find, "lies on GPU 0");
    view.y = event.y;
    require_refusal(find, "column y must lie wholly in the memory of GPU 1");
  }
  require_current(0, "the destructors");
  return report("interface", equal, "hits", event.x.size(), "candidates", expected.candidates.size());
}

}  // namespace driftline::drive
