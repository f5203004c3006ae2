// Prints the GPU's benchmark table, and fails if any result that it times differs from the CPU's.
#include <span>

#include "driftline/device.hpp"
#include "measure.hpp"

int main(int count, char** arguments) {
  using namespace driftline;
  try {
    const std::span words(arguments, count);
    if (count < 2 || count > 3 || (count == 3 && std::string_view(words[2]) != "--quick"))
      throw std::runtime_error("usage: driftline_gpu_bench cuda|hip|cuda-on-host [--quick]");
    const bench::Options options{{.backend = backend_named(words[1])}, count == 3};
    const DeviceMemory trial(1, options.execution);
    std::cout << std::format(
        "Toy simulations{} on {}\n\n| What | Figure | Unit |\n|---|--:|---|\n",
        options.quick ? ", too small to judge speed," : "",
        options.execution.backend == Backend::cuda_on_host ? "the processor" : gpu_names().front());
    bench::for_tpc::measure(options);
    bench::for_lst::measure(options);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "driftline_gpu_bench: error: " << error.what() << '\n';
    return 1;
  }
}
