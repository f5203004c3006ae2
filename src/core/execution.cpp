#include "driftline/execution.hpp"

#include <hwy/targets.h>

#include <format>

#include "core/instruction_set.hpp"
#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline {
namespace {

std::string name_of(std::int64_t target) {
  if (target == HWY_AVX3_DL) return "avx512_vnni";
  return target == HWY_AVX3 ? "avx512" : lower_case(hwy::TargetName(target));
}

}  // namespace

Backend backend_named(std::string_view name) {
  if (name == "cpu") return Backend::cpu;
  if (name == "reference") return Backend::reference;
  if (name == "cuda") return Backend::cuda;
  if (name == "hip") return Backend::hip;
  if (name == "cuda-on-host") return Backend::cuda_on_host;
  throw InputError(std::format("there is no back end '{}'; choose cpu, reference, cuda, hip or cuda-on-host", name));
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) names.push_back(name_of(target));
  return names;
}

std::int64_t highway_target(std::string_view instruction_set, std::int64_t compiled) {
  bool allowed = instruction_set.empty();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    allowed = allowed || lower_case(instruction_set) == name_of(target);
    if (allowed && (target & compiled) != 0) return target;
  }
  throw InputError(std::format("the instruction set '{}' is not available here; choose from {}", instruction_set,
                               joined(instruction_sets())));
}

}  // namespace driftline
