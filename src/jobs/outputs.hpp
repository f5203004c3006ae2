#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "driftline/io/table_writer.hpp"
#include "driftline/jobs/files.hpp"

// Where a stream's tables go.

namespace driftline::jobs {

using NamedTables = std::map<std::string, io::Table>;

/// Joins tables by name, in memory.
class Gathered {
 public:
  void append(const NamedTables& tables);
  [[nodiscard]] NamedTables joined() const;

 private:
  std::map<std::string, std::vector<io::Table>> parts_;
};

/// Those of a job's files that take its intermediate results, if it has any.
class Dump {
 public:
  struct Layout {
    std::span<const std::string_view> names;
    std::string_view extension;
    bool any_columns = false;  ///< As for io::TableWriter.
  };

  /// Throws InputError at once if these files or the job's output cannot be written, or would replace another.
  Dump(const Files& files, const Layout& layout, std::vector<std::filesystem::path> also_read);

  void append(const NamedTables& tables);
  /// Makes these files appear together with the output, which `commit_output` completes.
  void commit(const std::function<void()>& commit_output);

 private:
  std::optional<std::filesystem::path> folder_;
  std::map<std::string, io::TableWriter, std::less<>> writers_;
};

/// For tables whose columns never change. Below this they are written in one piece, which packs better.
inline constexpr std::int64_t short_patience = std::int64_t{1} << 20;

/// With its provenance, and the name that its tree has in a ROOT file.
io::Table with_record(const io::Table& table, const std::string& settings, const std::string& name);

/// What the column `file` says of an input's rows, if anything. `own` is what the input's own such column said.
std::optional<std::filesystem::path> file_label(const Files& files, std::size_t input,
                                                const std::optional<std::string>& own = {});
io::Table with_label(const io::Table& table, const std::optional<std::filesystem::path>& label);
NamedTables with_label(NamedTables tables, const std::optional<std::filesystem::path>& label);

}  // namespace driftline::jobs
