#pragma once

namespace driftline::io {

/// Lets every reader and writer take .root files. Call it before other threads start. It is in a library of its own, so
/// that only its callers link ROOT. It takes over ROOT's messages, which would otherwise go to standard error.
/// ROOT keeps global lists, so only one thread at a time may read or write such files.
void enable_root_files();

}  // namespace driftline::io
