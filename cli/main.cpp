#include <new>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/io/root.hpp"
#include "driftline/io/signals.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory left to word the error.
int main(int count, char** arguments) {
  try {
#ifdef DRIFTLINE_ROOT
    driftline::io::enable_root_files();
#endif
    driftline::io::clean_up_on_signals();
    const int exit_code = driftline::cli::dispatch(count, arguments);
    driftline::cli::flush_standard_output();
    return exit_code;
  } catch (const driftline::InputError& error) {
    driftline::cli::say("error", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    driftline::cli::say("error", "out of memory");
  } catch (const std::exception& error) {
    driftline::cli::say("error", error.what());
  }
  return 1;
}
