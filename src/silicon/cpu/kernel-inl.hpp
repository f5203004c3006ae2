#if defined(DRIFTLINE_SILICON_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_SILICON_KERNEL_INL
#undef DRIFTLINE_SILICON_KERNEL_INL
#else
#define DRIFTLINE_SILICON_KERNEL_INL
#endif

#include "core/transpose-inl.hpp"
#include "silicon/cpu/kernel_table.hpp"
#include "tracking/pipeline/cpu/runner.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::silicon::cpu::HWY_NAMESPACE {

template <class Work, class Id>
HWY_FLATTEN void on_all_lanes(const Work& work, Range<Id> range, const HostClassifier& classifier,
                              std::vector<typename Work::Item>& items) {
  const tracking::CpuRunner::Sink<typename Work::Item> sink{items};
  work.template run<driftline::HWY_NAMESPACE::AllLanes>(range, classifier, sink);
}

}  // namespace driftline::silicon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
