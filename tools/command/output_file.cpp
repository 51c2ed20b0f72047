// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/output_file.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <set>

#include "base/error.h"
#include "command/console.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw Error(Error::Kind::File, "Cannot write " + shown(path) + ": " + cause + ".");
}

constexpr const char* kExists = "it exists already. Give another name, or --force to replace it";

bool taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// A file that is replaced does not become readable by more people.
int modeFor(const fs::path& path) {
  constexpr int kReadWrite = 0666;
  std::error_code missing;
  const fs::perms old = fs::status(path, missing).permissions();
  return missing ? kReadWrite
                 : int(old | fs::perms::owner_read | fs::perms::owner_write) & kReadWrite;
}

}  // namespace

OutputFile::OutputFile(fs::path path, bool force, const std::vector<fs::path>& inputs)
    : path_(std::move(path)), force_(force) {
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, path_, ignored))
      refuse(path_, "it is an input of this job. Give another name");
  }
  if (!path_.has_filename() || (fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored)))
    refuse(path_, "it is a folder, a pipe or a device. Give a file's name");
  if (!force && taken(path_))
    refuse(path_, kExists);

  std::string name = path_.parent_path() / (".spotter-XXXXXX" + path_.extension().string());
  const int file = g_mkstemp_full(name.data(), O_WRONLY, modeFor(path_));
  if (file < 0)
    refuse(path_, errno == ENOENT ? "its folder does not exist" : g_strerror(errno));
  close(file);
  temporary_ = name;
}

OutputFile OutputFile::scratch() {
  g_autofree char* name = nullptr;
  g_autoptr(GError) error = nullptr;
  const int file = g_file_open_tmp("spotter-XXXXXX.jsonl", &name, &error);
  if (file < 0)
    throw Error(Error::Kind::File,
                std::string(error->message) + ". Name another folder in TMPDIR.");
  close(file);
  return OutputFile(name);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty())
    unlink(temporary_.c_str());
}

void OutputFile::commit() {
  if (temporary_.empty())
    return;
  // The name may have been taken meanwhile. Not every file system can test and rename in one step.
  if (renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, path_.c_str(), RENAME_NOREPLACE) != 0) {
    if (!force_ && taken(path_))
      refuse(path_, kExists);
    if (std::rename(temporary_.c_str(), path_.c_str()) != 0)
      refuse(path_, g_strerror(errno));
  }
  temporary_.clear();
}

fs::path resolved(const fs::path& path) {
  // By itself, weakly_canonical() leaves a path relative if no part of it exists.
  std::error_code fault;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, fault), fault);
  return fault ? path : canonical;
}

void requireDistinct(const std::vector<std::optional<std::string>>& outputs) {
  std::set<fs::path> files;
  for (const std::optional<std::string>& output : outputs) {
    if (output && !files.insert(resolved(*output)).second)
      throw Error(Error::Kind::Setting,
                  shown(*output) + " is given for two outputs. Give each its own name.");
  }
}

}  // namespace spot::command
