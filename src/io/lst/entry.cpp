#include "io/lst/entry.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <limits>
#include <string_view>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::io {
namespace {

/// A branch whose length others must share, or that others index.
struct Extent {
  std::string_view branch;
  std::size_t size;
};

template <class Values>
Values as_long_as(const Extent& extent, std::string_view name, Values values) {
  if (values.size() == extent.size) return values;
  throw InputError(
      std::format("{}: its length is {}, but that of {} is {}", name, values.size(), extent.branch, extent.size));
}

template <class T>
std::vector<T> numbers(EntryCursor& entry, const std::string& name, const Extent& extent) {
  return as_long_as(extent, name, entry.numbers<T>(name));
}

IndexLists lists(EntryCursor& entry, const std::string& name, const Extent& extent) {
  return as_long_as(extent, name, entry.lists(name));
}

/// `index` was found in `name[place]`.
std::int32_t index_into(const Extent& target, std::int32_t index, std::string_view name, std::size_t place) {
  if (index >= 0 && std::cmp_less(index, target.size)) return index;
  throw InputError(
      std::format("{}[{}]: the index {} is {}", name, place, index,
                  index < 0 ? "negative" : std::format("beyond {}, whose length is {}", target.branch, target.size)));
}

/// for_each_branch(visit) names a branch for each member. The first sets the `extent`.
template <class Item, class ForEachBranch>
std::vector<Item> items_at(EntryCursor& entry, Extent& extent, ForEachBranch for_each_branch) {
  constexpr std::size_t block = 128;  // Tuned: so many items stay in the cache while they are filled.
  std::vector<std::function<void(std::span<Item>, std::size_t)>> fillers;
  for_each_branch([&](const char* name, auto member) {
    auto values = entry.numbers<std::remove_cvref_t<decltype(member(std::declval<Item&>()))>>(name);
    if (extent.branch.empty()) extent = {name, values.size()};
    fillers.emplace_back(
        [member, own = as_long_as(extent, name, std::move(values))](std::span<Item> items, std::size_t first) {
          for (std::size_t i = 0; i < items.size(); ++i) member(items[i]) = own[first + i];
        });
  });
  std::vector<Item> items;
  items.reserve(extent.size);
  for (std::size_t first = 0; first < extent.size; first += block) {
    items.resize(std::min(first + block, extent.size));
    for (const auto& fill : fillers) fill(std::span(items).subspan(first), first);
  }
  return items;
}

std::vector<lst::Seed> seeds_at(EntryCursor& entry, const Extent& outer_hits, const Extent& pixel_hits) {
  Extent extent{};
  auto seeds = items_at<lst::Seed>(entry, extent, [](auto visit) { for_each_seed_branch(visit); });
  const IndexLists indices = lists(entry, "see_hitIdx", extent);
  const IndexLists types = lists(entry, "see_hitType", extent);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (types[i].size() != indices[i].size()) {
      throw InputError(std::format("see_hitType[{0}]: its length is {1}, but that of see_hitIdx[{0}] is {2}", i,
                                   types[i].size(), indices[i].size()));
    }
    lst::Seed& seed = seeds[i];
    seed.hit_count = static_cast<int>(std::min(indices[i].size(), seed.hits.size()));
    const auto hit_at = [&](std::size_t hit) {
      const bool is_outer = types[i][hit] == outer_hit_type;
      return lst::SeedHit{index_into(is_outer ? outer_hits : pixel_hits, indices[i][hit], "see_hitIdx", i), is_outer};
    };
    for (int hit = 0; hit < seed.hit_count; ++hit) seed.hits[hit] = hit_at(hit);
    if (indices[i].size() > seed.hits.size()) seed.last_hit = hit_at(indices[i].size() - 1);
  }
  return seeds;
}

std::vector<truth::Particle> particles_at(EntryCursor& entry, Extent& extent) {
  auto particles = items_at<truth::Particle>(entry, extent, [](auto visit) { for_each_particle_branch(visit); });
  const auto parents = numbers<std::int32_t>(entry, "sim_parentVtxIdx", extent);
  const auto x = entry.numbers<float>("simvtx_x");
  const Extent vertices{"simvtx_x", x.size()};
  const auto y = numbers<float>(entry, "simvtx_y", vertices);
  const auto z = numbers<float>(entry, "simvtx_z", vertices);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const std::int32_t vertex = index_into(vertices, parents[i], "sim_parentVtxIdx", i);
    particles[i].vertex = {x[vertex], y[vertex], z[vertex]};
  }
  return particles;
}

/// Follows each hit to its simulated hits, and those to their `owners`, which are negative if they were not kept.
truth::HitParticles particles_behind(const IndexLists& hits, std::string_view name,
                                     std::span<const std::int32_t> owners) {
  const Extent simulated_hits{"simhit_simTrkIdx", owners.size()};
  IndexLists result;
  result.offsets.reserve(hits.offsets.size());
  result.values.reserve(hits.values.size());
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    for (const std::int32_t simulated : hits[hit]) {
      const std::int32_t owner = owners[index_into(simulated_hits, simulated, name, hit)];
      if (owner >= 0) result.values.push_back(owner);
    }
    result.end_list();
  }
  return {std::move(result.offsets), std::move(result.values)};
}

truth::LstTruth truth_at(EntryCursor& entry, const Extent& outer_hits) {
  Extent particles{};
  truth::LstTruth truth{.particles = particles_at(entry, particles)};
  const auto owners = entry.numbers<std::int32_t>("simhit_simTrkIdx");
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (owners[i] >= 0) index_into(particles, owners[i], "simhit_simTrkIdx", i);
  }
  truth.outer_hits = particles_behind(lists(entry, "ph2_simHitIdx", outer_hits), "ph2_simHitIdx", owners);
  truth.pixel_hits = particles_behind(entry.lists("pix_simHitIdx"), "pix_simHitIdx", owners);
  if (entry.has("sim_pca_dxy")) truth.dxy = entry.numbers<float>("sim_pca_dxy");
  if (entry.has("sim_pca_dz")) truth.dz = entry.numbers<float>("sim_pca_dz");
  return truth;
}

/// A file may lack these branches, and an event may leave them empty.
void take_extras(EntryCursor& entry, lst::Event& event) {
  event.beam_spot = {entry.scalar_or("bsp_x", 0.0F), entry.scalar_or("bsp_y", 0.0F), entry.scalar_or("bsp_z", 0.0F)};
  if (entry.has("ph2_clustSize")) event.cluster_size = entry.numbers<std::uint16_t>("ph2_clustSize");
  if (!entry.has("pix_x") && !entry.has("pix_y") && !entry.has("pix_z")) return;
  event.pixel_x = entry.numbers<float>("pix_x");
  event.pixel_y = numbers<float>(entry, "pix_y", {"pix_x", event.pixel_x.size()});
  event.pixel_z = numbers<float>(entry, "pix_z", {"pix_x", event.pixel_x.size()});
}

}  // namespace

truth::LabelledEvent event_at(EntryCursor& entry, bool with_truth, const lst::EventId& usual_id) {
  entry.limit("ph2_", {lst::max_hits, "hits"});
  entry.limit("see_", {lst::max_seeds, "seeds"});
  entry.limit("pix_", {lst::max_pixel_hits, "pixel hits"});
  truth::LabelledEvent labelled;
  lst::Event& event = labelled.event;
  event.id = {entry.scalar_or("run", usual_id.run), entry.scalar_or("lumi", usual_id.lumi),
              entry.scalar_or("event", usual_id.event)};
  event.sensor = entry.numbers<std::uint32_t>("ph2_detId");
  const Extent outer_hits{"ph2_detId", event.sensor.size()};
  event.x = numbers<float>(entry, "ph2_x", outer_hits);
  event.y = numbers<float>(entry, "ph2_y", outer_hits);
  event.z = numbers<float>(entry, "ph2_z", outer_hits);
  Extent pixel_hits{"pix_simHitIdx", std::numeric_limits<std::size_t>::max()};
  if (with_truth) {
    labelled.truth = truth_at(entry, outer_hits);
    pixel_hits.size = labelled.truth.pixel_hits.size();
  }
  take_extras(entry, event);
  if (!event.pixel_x.empty() && event.pixel_x.size() < pixel_hits.size) pixel_hits = {"pix_x", event.pixel_x.size()};
  event.seeds = seeds_at(entry, outer_hits, pixel_hits);
  return labelled;
}

}  // namespace driftline::io
