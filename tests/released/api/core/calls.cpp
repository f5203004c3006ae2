#include "checks.hpp"
#include "driftline/error.hpp"
#include "driftline/execution.hpp"
#include "driftline/setting.hpp"
#include "driftline/version.hpp"

namespace released {
namespace {

AGGREGATE(Setting::Description, FIELD(name, std::string_view), FIELD(alias, std::string_view), FIELD(lowest, double),
          FIELD(highest, double), FIELD(unit, std::string_view), FIELD(help, std::string_view),
          FIELD(choices, std::span<const std::string_view>));
static_assert(count_from(0, Backend::cpu, Backend::reference, Backend::cuda, Backend::cuda_on_host));
static_assert(runs_gpu_kernels(Backend::cuda_on_host) && !runs_gpu_kernels(Backend::cpu));
static_assert(std::derived_from<InputError, std::runtime_error>);
static_assert(std::same_as<Progress, std::function<void(double)>>);

[[gnu::used]] void use(std::string_view text, const std::string& place, std::span<const Setting> settings,
                       float& field) {
  gives<std::string_view>(version());
  gives<Backend>(backend_named(text));
  gives<std::vector<std::string>>(instruction_sets());
  gives<InputError>(InputError(place));
  gives<int>(naming(place, [] { return 1; }));
  const Setting setting(field, {.name = text});
  gives<Setting::Description>(setting.description());
  gives<std::string>(setting.text());
  gives<std::string>(setting.allowed());
  setting.assign(text);
  setting.check();
  driftline::assign(settings, text, text);
  gives<std::string>(driftline::to_toml(settings));
}

}  // namespace
}  // namespace released
