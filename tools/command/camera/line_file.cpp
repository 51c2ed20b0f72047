// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/line_file.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/error.h"
#include "command/console.h"

namespace spot::command::camera {

LineFile::LineFile(std::string path) : path_(std::move(path)) {
  if (const int fault = append("")) {
    throw Error(Error::Kind::File, shown(path_) + " cannot be written: " + g_strerror(fault) +
                                       ". Check its folder and permissions.");
  }
}

void LineFile::write(const std::string& line) {
  const int fault = append(line + '\n');
  if (fault == 0)
    finish();
  else if (lost_++ == 0)
    warn(shown(path_) + " cannot be written, so lines are lost: " + g_strerror(fault) + '.');
}

void LineFile::finish() {
  if (lost_ > 0)
    warn(shown(path_) + " has lost " + counted(std::exchange(lost_, 0), "line") + '.');
}

int LineFile::append(const std::string& text) const {
  const int file = path_ == "-"
                       ? dup(STDOUT_FILENO)
                       : open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    return errno;
  const ssize_t written = text.empty() ? 0 : ::write(file, text.data(), text.size());
  int fault = written < 0 ? errno : 0;
  if (written >= 0 && size_t(written) < text.size())
    fault = ftruncate(file, lseek(file, -written, SEEK_CUR)) == 0 ? ENOSPC : errno;
  close(file);
  return fault;
}

}  // namespace spot::command::camera
