// Runs the engines with their built-in geometries and shipped networks.
#include <driftline/device.hpp>
#include <driftline/lst/track_finder.hpp>
#include <driftline/silicon/track_finder.hpp>
#include <driftline/sim/silicon/simulation.hpp>
#include <driftline/sim/tracker/simulation.hpp>
#include <driftline/tpc/cluster_finder.hpp>
#include <iostream>

int main() {
  using namespace driftline;
  tpc::Digits digits;
  digits.add({.sector = 0, .row = 3, .pad = 20, .time = 100}, 60);
  const tpc::Networks networks = tpc::Networks::shipped();
  const tpc::ClusterFinder neural(tpc::Geometry::alice(), networks.adapt({}), {}, {}, networks);
  const tpc::Summary summary = neural.find(digits.view()).summary;

  const lst::TrackFinder tracker(lst::Geometry::builtin());
  const lst::Event event = sim::LstSimulation(tracker.geometry(), {}).event(0).event;

  const sim::SiliconSimulation toy({.pileup = 0});
  const silicon::Result found = silicon::TrackFinder(toy.geometry()).find(toy.event(0).hits.view());

  std::cout << summary.clusters + summary.rejected_peaks << ' ' << tracker.find(event.view()).candidates.size() << ' '
            << found.tracks.size() << ' ' << built_with_cuda() << '\n';
}
