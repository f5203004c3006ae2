#include "program.hpp"

#include <new>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/io/signals.hpp"

namespace driftline::cli {

int run_program(int count, char** arguments) {
  try {
    io::clean_up_on_signals();
    const int exit_code = dispatch(count, arguments);
    flush_standard_output();
    return exit_code;
  } catch (const InputError& error) {
    say("error", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    say("error", "out of memory");
  } catch (const std::exception& error) {
    say("error", error.what());
  }
  return 1;
}

}  // namespace driftline::cli
