#pragma once

#include <map>

#include "commands.hpp"
#include "driftline/io/table_writer.hpp"

namespace driftline::cli {

/// The tables that a command makes of its inputs. No file appears until all inputs have succeeded.
class Outputs {
 public:
  /// Throws InputError at once if the output cannot be written or would replace a file that is read.
  Outputs(const Path& output, std::optional<Path> dump, std::string dump_extension, const std::vector<Path>& inputs,
          std::vector<Path> also_read);

  /// What the column `file` says of an input's rows, if there are several inputs.
  [[nodiscard]] std::optional<Path> name_for(const Path& input) const;
  [[nodiscard]] std::int64_t rows() const { return rows_; }

  void add(const Path& input, const io::Table& result);
  void add_stages(const Path& input, const std::map<std::string, io::Table>& stages);
  void write_stages() const;
  /// Those, and the results.
  void write();

 private:
  std::optional<Path> dump_;
  std::string dump_extension_;
  bool has_several_inputs_;
  std::vector<Path> files_read_;
  io::TableWriter results_;
  std::int64_t rows_ = 0;
  std::map<std::string, std::vector<io::Table>> stages_;
};

}  // namespace driftline::cli
