#pragma once

#include "driftline/silicon/track_finder.hpp"
#include "nn/dense.hpp"
#include "silicon/rules/classifier.hpp"

namespace driftline::silicon {

using AllSamples = std::array<Samples, network_roles.size()>;

/// A rule's classifier on the processor. While it keeps samples, one thread alone may use it.
struct HostClassifier {
  const Networks& networks;
  AllSamples* samples;  ///< Null unless they are asked for. Their hits are HitIds.

  template <class L, class F, std::size_t Count, class HitsOf>
  [[nodiscard]] DRIFTLINE_RULE F score(Role role, const F (&features)[Count], L::Set lanes,
                                       const HitsOf& hits_of) const {
    F values[nn::Network::max_width];
    F spare[nn::Network::max_width];
    for (std::size_t i = 0; i < Count; ++i) values[i] = tamed(features[i]);
    if (samples != nullptr) {
      Samples& own = (*samples)[static_cast<std::size_t>(role)];
      own.inputs = Count;
      for (const int lane : lanes) {
        for (std::size_t i = 0; i < Count; ++i) own.features.push_back(L::lane_of(values[i], lane));
        own.starts.push_back(own.hits.size());
        for (const HitId hit : hits_of(lane)) own.hits.push_back(hit.value);
      }
    }
    return *nn::apply(networks.*network_roles[static_cast<std::size_t>(role)].network, values, spare);
  }
};

/// Ends the samples' lists, and names their hits by their places in the caller's columns.
inline void finish(AllSamples& samples, Column<HitId, const InputId> inputs) {
  for (Samples& own : samples) {
    own.starts.push_back(own.hits.size());
    for (std::uint32_t& hit : own.hits) hit = inputs[HitId::at(hit)].value;
  }
}

}  // namespace driftline::silicon
