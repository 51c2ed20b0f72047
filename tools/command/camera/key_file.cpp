// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/key_file.h"

#include <glib.h>

#include <filesystem>

#include "base/error.h"
#include "base/words.h"
#include "command/console.h"

namespace spot::command::camera {
namespace {

constexpr const char* kGroup = "camera";
constexpr size_t kLargestFile = 1 << 20;

std::string unquoted(std::string value) {
  const bool inQuotes = value.size() >= 2 && value.front() == value.back() &&
                        (value.front() == '"' || value.front() == '\'');
  if (inQuotes)
    value = value.substr(1, value.size() - 2);
  return value;
}

std::string textOf(const std::string& path) {
  std::error_code ignored;
  g_autofree char* text = nullptr;
  gsize size = 0;
  if (std::filesystem::file_size(path, ignored) > kLargestFile ||
      !g_file_get_contents(path.c_str(), &text, &size, nullptr)) {
    throw Error(Error::Kind::NotFound,
                shown(path) + " cannot be read as a key file. Check its path and permissions.");
  }
  return std::string(withoutByteOrderMark({text, size}));
}

}  // namespace

Keys readKeyFile(const std::string& path) {
  const std::string text = std::string("[") + kGroup + "]\n" + textOf(path);
  g_autoptr(GKeyFile) file = g_key_file_new();
  const bool valid = g_utf8_validate_len(text.data(), text.size(), nullptr) &&
                     g_key_file_load_from_data(file, text.data(), text.size(), {}, nullptr);
  g_auto(GStrv) groups = g_key_file_get_groups(file, nullptr);
  if (!valid || g_strv_length(groups) != 1) {
    throw Error(Error::Kind::Setting,
                shown(path) +
                    " is not a camera's key file. Save it as UTF-8, with [camera] and "
                    "then KEY=VALUE or a # comment on each line.");
  }
  Keys keys;
  g_auto(GStrv) names = g_key_file_get_keys(file, kGroup, nullptr, nullptr);
  for (char** name = names; *name; ++name) {
    g_autofree char* value = g_key_file_get_value(file, kGroup, *name, nullptr);
    keys[*name] = unquoted(g_strstrip(value));
  }
  return keys;
}

}  // namespace spot::command::camera
