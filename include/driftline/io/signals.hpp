#pragma once

namespace driftline::io {

/// Makes SIGINT, SIGTERM, SIGHUP and their like remove unfinished outputs before they end the process, and makes a
/// limit on file sizes an error of writing. It is for a program's main(): a host with handlers of its own goes without.
void clean_up_on_signals();

}  // namespace driftline::io
