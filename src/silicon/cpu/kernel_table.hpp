#pragma once

#include <string_view>
#include <vector>

#include "silicon/host_classifier.hpp"

namespace driftline::silicon::cpu {

/// A work of stages/stage.hpp on all the lanes of one instruction set.
template <class Work, class Id>
using Kernel = void (*)(const Work&, Range<Id>, const HostClassifier&, std::vector<typename Work::Item>&);

template <class Work, class Id>
Kernel<Work, Id> kernel_for(std::string_view instruction_set);

}  // namespace driftline::silicon::cpu
