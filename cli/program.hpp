#pragma once

namespace driftline::cli {

/// All of the `driftline` command, which takes over the process's signals. Returns the exit code.
int run_program(int count, char** arguments);

}  // namespace driftline::cli
