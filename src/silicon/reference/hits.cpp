#include <algorithm>

#include "silicon/reference/store.hpp"

namespace driftline::silicon::reference {

void read_hits(const DetectorView& detector, const EventView& input, Store& store) {
  std::vector<UnsortedHit> hits;
  store.sheets.assign(detector.sheets.all().begin(), detector.sheets.all().end());
  for (std::size_t row = 0; row < input.x.size(); ++row) {
    const ModuleRow& module = detector.modules[ModuleId::at(input.module[row])];
    const Sensor<float>& sensor = detector.sensors[ModuleId::at(input.module[row])];
    const Hit<float> hit = hit_of(input, InputId::at(row), module);
    if (!is_on_sensor(hit, module, sensor)) ++store.counts.hits_off_sensor;
    Sheet<float>& sheet = store.sheets[module.layer.value];
    const LayerVariances variances = variances_of(hit, sensor, sheet.shape);
    sheet.turn_variance = std::max(sheet.turn_variance, variances.turn);
    sheet.place_variance = std::max(sheet.place_variance, variances.place);
    sheet.depth_variance = std::max(sheet.depth_variance, variances.depth);
    hits.push_back({hit, coordinates_of(hit.position, module.layer, sheet.shape), InputId::at(row)});
  }
  const HitOrder order{detector.cells};
  std::ranges::sort(hits, [&](const UnsortedHit& a, const UnsortedHit& b) {
    return order.key(a) != order.key(b) ? order.key(a) < order.key(b) : HitOrder::precedes(a, b);
  });
  for (const UnsortedHit& own : hits) {
    store.hits.push_back(own.hit);
    store.coordinates.push_back(own.coordinates);
    store.inputs.push_back(own.input);
  }
  store.event = {.environment = detector.environment,
                 .sheets = column_of<LayerId>(store.sheets).read_only(),
                 .hits = column_of<HitId>(store.hits).read_only(),
                 .coordinates = column_of<HitId>(store.coordinates).read_only(),
                 .narrowed_windows = &store.counts.narrowed_windows};
}

void measure_depletion(const DetectorView& detector, Store& store) {
  std::vector<DepletionSums> sums(detector.volumes.bound);
  for (const Candidate& track : store.tracks) {
    for (int place = 0; track.is_firm && place < track.hits.count; ++place) {
      const Hit<float>& hit = store.event.hits[track.hits.ids[place]];
      const ModuleId module{truncate_to_int(hit.module)};
      const DepletionSums own = depletion_of(hit, detector.sensors[module], direction_at(store.event, track, place));
      sums[detector.modules[module].volume].squares += own.squares;
      sums[detector.modules[module].volume].products += own.products;
    }
  }
  store.sensors.clear();
  for (const ModuleId module : detector.modules.rows)
    store.sensors.push_back(scaled(detector.sensors[module], sums[detector.modules[module].volume].factor()));
  store.event.sensors = column_of<ModuleId>(store.sensors).read_only();
}

EveryHit free_hits_of(Store& store) {
  std::vector<bool> is_taken(store.hits.size());
  for (const Candidate& track : store.tracks) {
    for (const HitId hit : track.hits) is_taken[hit.value] = is_taken[hit.value] || track.is_firm;
  }
  EveryHit free{.by_layer = std::vector<std::vector<HitId>>(store.sheets.size()),
                .coordinates = store.event.coordinates};
  for (const HitId hit : store.event.hits.rows) {
    if (is_taken[hit.value]) continue;
    free.list_of_ids.push_back(hit);
    free.by_layer[store.event.layer_of(hit).value].push_back(hit);
  }
  free.ids = column_of<FreeId>(free.list_of_ids).read_only();

  store.occupancies.resize(store.sheets.size());
  for (std::size_t layer = 0; layer < store.sheets.size(); ++layer) {
    const LayerShape<float>& shape = store.sheets[layer].shape;
    std::array<std::uint32_t, Occupancy::bins> counts{};
    for (const HitId hit : free.by_layer[layer]) ++counts[Occupancy::bin_of(shape, store.event.coordinates[hit].place)];
    for (int bin = 0; bin < Occupancy::bins; ++bin)
      store.occupancies[layer].log_density[bin] = log_density_of(counts[bin], bin, shape);
  }
  store.event.occupancies = column_of<LayerId>(store.occupancies).read_only();
  return free;
}

}  // namespace driftline::silicon::reference
