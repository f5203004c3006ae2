#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/jobs/lst/job.hpp"
#include "driftline/jobs/silicon/job.hpp"
#include "driftline/jobs/tpc/job.hpp"

// The options that commands share, as data. The executable's parser, the commands that run in Python and `batch` all
// work from these tables. In Python an option is the keyword that has underscores for its dashes.

namespace driftline::jobs {

struct Option {
  enum class Kind : std::uint8_t {
    toggle,
    text,
    texts,  ///< It may be repeated, as may an assignment.
    assignment,
    integer,
    size,  ///< In bytes. A parser resolves units, as in 8GB.
    path,  ///< Of a file or folder that is read, or else a name like "builtin".
    number_or_path,
  };
  enum class Topic : std::uint8_t {
    result,
    machine,  ///< It says how the work is done, and changes no result.
    picture,  ///< It is for `score --plots`, which runs in Python. It has no `apply`.
  };

  std::string_view flag;
  Kind kind;
  std::string_view value_name;
  std::string_view help;
  std::string_view commands;  ///< Those that use it, with spaces between them.
  /// Throws InputError for a value that is not allowed. Options apply in the table's order, the later winning.
  std::function<void(const std::string&)> apply;
  Topic topic = Topic::result;
  std::string_view idle_in;  ///< The commands that accept it without having a use for it.

  [[nodiscard]] bool is_used_by(std::string_view command) const;
  [[nodiscard]] bool is_idle_in(std::string_view command) const;
};

/// They refer to `arguments`, which must outlive them.
std::vector<Option> options_of(TpcArguments& arguments);
std::vector<Option> options_of(LstArguments& arguments);
std::vector<Option> options_of(SiliconArguments& arguments);

}  // namespace driftline::jobs
