// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/console.h"

#include <glib.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <mutex>

#include "base/glib_strings.h"

namespace spot::command {
namespace {

using namespace std::chrono_literals;

/// The process has one stderr, and so one of these.
struct Console {
  std::mutex mutex;  // Guards the rest.
  bool quiet = false;
  bool failed = false;
  const Progress* progress = nullptr;
  std::string bar;  ///< What stands on the last line.

  void setBar(std::string text) {
    if (text != bar)
      std::cerr << "\r" + text + "\x1b[K";
    bar = std::move(text);
  }

  void print(const std::string& text) {
    const std::string last = bar;
    setBar({});
    std::cerr << text + (text.ends_with('\n') ? "" : "\n");
    setBar(last);
  }
} console;

}  // namespace

void setQuiet(bool quiet) {
  const std::lock_guard lock(console.mutex);
  console.quiet = quiet;
}

void inform(const std::string& text) {
  const std::lock_guard lock(console.mutex);
  if (!console.quiet)
    console.print(text);
}

void warn(const std::string& text) {
  const std::lock_guard lock(console.mutex);
  console.print("spotter: warning: " + text);
}

void reportFailure(const std::string& text) {
  const std::lock_guard lock(console.mutex);
  console.failed = true;
  console.print("spotter: error: " + text);
}

bool anyFailure() {
  const std::lock_guard lock(console.mutex);
  return console.failed;
}

std::string clockTime(Duration time) {
  const long tenths = long((std::max<Duration>(time, 0s) + 50ms) / 100ms);
  const long minutes = tenths / 600;
  g_autofree char* front = minutes < 60 ? g_strdup_printf("%ld", minutes)
                                        : g_strdup_printf("%ld:%02ld", minutes / 60, minutes % 60);
  g_autofree char* text = g_strdup_printf("%s:%02ld.%ld", front, tenths / 10 % 60, tenths % 10);
  return text;
}

std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i)
    text.append(i == 0 ? "" : i + 1 < items.size() ? ", " : " and ").append(items[i]);
  return text;
}

std::string shown(const std::filesystem::path& path) {
  std::string name = plugin::validUtf8(path);
  std::ranges::replace_if(
      name, [](char c) { return g_ascii_iscntrl(c); }, '?');
  return '"' + name.append("\"");
}

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  const std::lock_guard lock(console.mutex);
  if (!console.progress && !console.quiet && isatty(STDERR_FILENO))
    console.progress = this;
}

Progress::~Progress() {
  const std::lock_guard lock(console.mutex);
  if (console.progress == this) {
    console.setBar({});
    console.progress = nullptr;
  }
}

void Progress::update(double share) {
  constexpr size_t kBarLength = 30;
  share = std::clamp(share, 0.0, 1.0);
  std::string bar(size_t(share * kBarLength), '#');
  bar.resize(kBarLength, '-');
  std::string state = "[" + bar + "] " + std::to_string(int(100 * share)) + " %";
  const Duration spent = std::chrono::steady_clock::now() - start_;
  if (spent > 1s && share > 1e-4) {
    const std::string left =
        clockTime(std::chrono::ceil<std::chrono::seconds>(spent * (1 - share) / share));
    state += ", " + left.substr(0, left.find('.')) + " left";
  }
  show(state);
}

void Progress::update(Duration done) { show(clockTime(done)); }

void Progress::show(const std::string& state) {
  const std::lock_guard lock(console.mutex);
  if (console.progress == this)
    console.setBar(activity_ + ' ' + state);
}

}  // namespace spot::command
