#include "results_file.hpp"

#include <cerrno>
#include <fstream>
#include <iterator>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

#include <multilabel/metrics/measure.hpp>

#include "../layout.hpp"
#include "../output.hpp"
#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

std::string csv_line(std::vector<std::string> fields) {
  for (std::string& field : fields) {
    if (!field.empty()) field = csv_cell(field);
  }
  return join(fields, ",") + '\n';
}

}  // namespace

std::vector<std::string> results_header(results_columns columns) {
  std::vector<std::string> names{"dataset",  "method",   "fold",        "fold_count", "data_id",
                                 "folds_id", "settings", "conventions", "release"};
  for (const measure which : all_measures) names.emplace_back(measure_name(which));
  names.insert(names.end(), {"fit_seconds", "predict_seconds", "failure", "warning"});
  if (columns == results_columns::all) names.insert(names.end(), {"labels_left_out", "training_rows", "test_rows"});
  return names;
}

results_columns columns_of(const std::string& path) {
  if (!is_ordinary_file(path)) return results_columns::all;
  const std::string older = csv_line(results_header(results_columns::first_release));
  std::string start(older.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == older ? results_columns::first_release : results_columns::all;
}

results_file::results_file(std::string path, const std::vector<std::string>& header)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ab")) {
  if (!file_) refuse();
  if (!is_ordinary_file(path_)) {
    fail<file_error>(path_, ": results are read back to resume a run, so this must be an ordinary file");
  }
  // Some network file systems have no locks, which is no reason to refuse a run.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail<file_error>(path_, ": another run is writing to it; wait for that one, or use another file");
  }
  std::ifstream old(path_, std::ios::binary);
  if (!old) fail<file_error>(path_, ": cannot be opened: ", system_reason());
  const std::string text(std::istreambuf_iterator<char>(old), {});
  const std::string first_line = csv_line(header);
  if (!text.starts_with(first_line) && !first_line.starts_with(text)) {
    fail<file_error>(path_, ": its header is not the one that this command writes, so nothing is added to it; ",
                     "use another file, or name no data files to analyse this one");
  }
  const std::size_t whole_lines = text.rfind('\n') + 1;  // 0 without a line end
  if (whole_lines < text.size() && ftruncate(fileno(file_.get()), static_cast<off_t>(whole_lines)) != 0) refuse();
  if (whole_lines == 0) append(header);
}

void results_file::append(const std::vector<std::string>& fields) {
  const std::string line = csv_line(fields);
  if (std::fwrite(line.data(), 1, line.size(), file_.get()) != line.size() || std::fflush(file_.get()) != 0) refuse();
}

void results_file::refuse() const { fail<file_error>(path_, ": cannot be written: ", system_reason()); }

}  // namespace multilabel::cli::comparison
