// The rules, one object at a time.
#include "lst/form.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/rules/segment.hpp"

namespace driftline::lst {
namespace {

void link_sites(std::span<const Site<float>> sites, Range inner, std::span<const std::int32_t> outer, const Windows& windows, std::vector<Segment>& segments) {
  for (std::int32_t from = inner.first; from < inner.end; ++from) {
    for (const std::int32_t to : outer) {
      const Link<float> found = link(sites[from], sites[to], windows);
      if (found.accepted) segments.push_back({from, to, found.chord});
    }
  }
}

std::size_t keep_continuing(std::span<const Segment> segments, std::span<std::array<std::int32_t, 2>> pairs, const Windows& windows) {
  std::size_t kept = 0;
  for (const auto pair : pairs) {
    if (continues(segments[pair[0]].chord, segments[pair[1]].chord, windows)) pairs[kept++] = pair;
  }
  return kept;
}

void fit_chains(std::span<Chain> chains, std::span<const Site<float>> sites, std::span<const SeedState<float>> seeds, const Windows& windows) {
  for (Chain& chain : chains) {
    std::array<Site<float>, max_candidate_layers> own{};
    for (int index = 0; index < chain.length; ++index) own[index] = sites[chain.mini_doublets[index]];
    chain.fit = fit_chain(own.data(), chain.length, chain.seed < 0 ? nullptr : &seeds[chain.seed], windows);
  }
}

}  // namespace

const Form& reference_form() {
  static constexpr Form form{true, link_sites, keep_continuing, fit_chains};
  return form;
}

}  // namespace driftline::lst
