#pragma once

#include <vector>

#include "silicon/host_classifier.hpp"
#include "silicon/rules/detector_view.hpp"

namespace driftline::silicon::reference {

/// In place of a grid: it looks at every hit of a layer.
struct EveryHit {
  std::vector<HitId> list_of_ids;
  std::vector<std::vector<HitId>> by_layer;
  Column<FreeId, const HitId> ids;
  Column<HitId, const Coordinates> coordinates;

  template <class L, int Most>
  void list(LayerId layer, const Window<float>& window, WindowHits<Most>& found) const {
    for (const HitId hit : by_layer[layer.value]) {
      const Coordinates& own = coordinates[hit];
      if (distance_in(window, own.phi, own.place, own.depth) < 1 && found.count <= Most) found.ids[found.count++] = hit;
    }
  }
};

template <class T>
struct List : std::vector<T> {
  void add(const T& item) { this->push_back(item); }
};

/// An event's values. `event` views them, so it stays where it is.
struct Store {
  std::vector<InputId> inputs;
  std::vector<Hit<float>> hits;
  std::vector<Coordinates> coordinates;
  std::vector<Sheet<float>> sheets;
  std::vector<Sensor<float>> sensors;
  std::vector<Occupancy> occupancies;
  std::vector<Occupancy> first_occupancies;
  Counts counts{};
  EventColumns event{};
  EveryHit all;
  EveryHit free;
  List<Candidate> tracks;
};

// hits.cpp
void read_hits(const DetectorView& detector, const EventView& input, Store& store);
void measure_depletion(const DetectorView& detector, Store& store);
/// Also renews the occupancies.
EveryHit free_hits_of(Store& store);

// passes.cpp
void run_pass(const DetectorView& detector, const Pass& pass, const HostClassifier& classifier, Store& store);

// refinement.cpp
void refine(const DetectorView& detector, const HostClassifier& classifier, Store& store);

}  // namespace driftline::silicon::reference
