// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <glib.h>

#include <optional>
#include <string>

namespace spot::test {

/// Sets SPOTTER_MODEL_PATH while it lives.
class ModelPath {
 public:
  explicit ModelPath(const std::string& folders) {
    if (const char* old = g_getenv(kVariable))
      old_ = old;
    g_setenv(kVariable, folders.c_str(), TRUE);
  }
  ~ModelPath() {
    if (old_)
      g_setenv(kVariable, old_->c_str(), TRUE);
    else
      g_unsetenv(kVariable);
  }
  ModelPath(const ModelPath&) = delete;
  ModelPath& operator=(const ModelPath&) = delete;

 private:
  static constexpr const char* kVariable = "SPOTTER_MODEL_PATH";

  std::optional<std::string> old_;
};

}  // namespace spot::test
