#pragma once

#include <functional>

#include "core/executor.hpp"
#include "tpc/call.hpp"
#include "tpc/cluster_types.hpp"

namespace driftline::tpc {

/// The setup of the back end behind the filter, which tests the pads itself.
Setup setup_behind_tail_filter(Setup setup);

/// Hands `find` the digits of `call` a fragment at a time, without their tails and with the setup `behind`.
BasicResult<TracedCluster> find_with_tail_filter(const Call& call, const Setup& behind, const Executor& executor,
                                                 const std::function<BasicResult<TracedCluster>(const Call&)>& find);

}  // namespace driftline::tpc
