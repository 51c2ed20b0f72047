// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/folder.h"

#include <gio/gio.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <set>

#include "base/error.h"
#include "base/workers.h"
#include "command/console.h"
#include "command/interruption.h"
#include "command/media/containers.h"
#include "command/media/photograph.h"
#include "command/output_file.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

/// A video's decoder and encoder have threads of their own, and hold many frames.
constexpr int kCoresPerVideo = 4;

struct Item {
  fs::path input;
  fs::path output;
  uintmax_t bytes;
};

struct Listing {
  std::vector<Item> photographs;
  std::vector<Item> videos;
  std::vector<std::string> others;
};

/// "image", "video" or something else, by the name, and where that says nothing by the content.
std::string mediaClassOf(const fs::path& path) {
  if (Container::of(path))
    return "video";
  const ObjectPtr<GFile> file(g_file_new_for_path(path.c_str()));
  const ObjectPtr<GFileInfo> info(
      g_file_query_info(file.get(), G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE, {}, nullptr, nullptr));
  const char* found = info ? g_file_info_get_content_type(info.get()) : nullptr;
  const std::string type = Photograph::canWrite(path) ? "image" : found ? found : "";
  return type.substr(0, type.find('/'));
}

void addFile(Listing& listing, const fs::path& input, fs::path output) {
  std::error_code ignored;
  const uintmax_t bytes = fs::is_regular_file(input, ignored) ? fs::file_size(input) : 0;
  const std::string mediaClass = mediaClassOf(input);
  if (mediaClass == "image")
    listing.photographs.push_back(
        {input, Photograph::canWrite(output) ? output : output += ".jpg", bytes});
  else if (mediaClass == "video")
    listing.videos.push_back({input, Container::of(output) ? output : output += ".mp4", bytes});
  else
    listing.others.push_back(shown(input));
}

/// Hidden files are passed over, and so is the output, which may lie inside.
void addFolder(Listing& listing, const fs::path& input, const fs::path& output,
               const fs::path& outputRoot) {
  std::error_code error;
  const std::set<fs::directory_entry> entries(fs::directory_iterator(input, error),
                                              fs::directory_iterator());
  if (error)
    reportFailure("Cannot read " + shown(input) + ": " + error.message() + ".");
  for (const fs::directory_entry& entry : entries) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.') || fs::equivalent(entry, outputRoot, error))
      continue;
    if (entry.is_directory(error) && !entry.is_symlink(error))
      addFolder(listing, entry, output / name, outputRoot);
    else
      addFile(listing, entry, output / name);
  }
}

/// Each file's own check knows only its own input.
void refuseClashes(const Listing& listing) {
  std::set<fs::path> taken;
  for (const auto* items : {&listing.photographs, &listing.videos}) {
    for (const Item& item : *items)
      taken.insert(resolved(item.input));
  }
  for (const auto* items : {&listing.photographs, &listing.videos}) {
    for (const Item& item : *items) {
      if (!taken.insert(resolved(item.output)).second) {
        throw Error(Error::Kind::File,
                    "Cannot write " + shown(item.output) +
                        ": it is an input, or the output of two. Give another folder.");
      }
    }
  }
}

class Batch {
 public:
  Batch(const Listing& listing, const FileWork& work) : work_(work) {
    for (const auto* items : {&listing.photographs, &listing.videos}) {
      for (const Item& item : *items)
        allBytes_ += item.bytes;
    }
  }

  /// The threads mostly wait for their pipelines', so they are not taken from a pool for computing.
  void run(const std::vector<Item>& items, int atOnce) {
    std::atomic<size_t> next = 0;
    const auto takeItems = [&] {
      for (size_t i = 0; !interruption() && (i = next++) < items.size();)
        attempt(items[i]);
    };
    std::vector<std::future<void>> threads;
    while (threads.size() < std::min<size_t>(atOnce, items.size()))
      threads.push_back(std::async(std::launch::async, takeItems));
    for (std::future<void>& thread : threads)
      thread.get();
  }

  size_t written() const { return written_; }

 private:
  void attempt(const Item& item) {
    try {
      fs::create_directories(item.output.parent_path());
      work_(item.input, item.output);
      ++written_;
    } catch (const std::exception& exception) {
      const std::string text = exception.what();
      const bool named = text.find(shown(item.input)) != std::string::npos;
      reportFailure(named ? text : shown(item.input) + ": " + text);
    }
    progress_.update(double(doneBytes_ += item.bytes) / double(allBytes_));
  }

  const FileWork& work_;
  Progress progress_{"Working"};
  uintmax_t allBytes_ = 1;
  std::atomic<uintmax_t> doneBytes_ = 0;
  std::atomic<size_t> written_ = 0;
};

}  // namespace

void workOnFolder(const std::string& input, const std::string& output, const FileWork& work) {
  std::error_code ignored;
  if (output == "-" || (fs::exists(output, ignored) && !fs::is_directory(output, ignored)))
    throw Error(Error::Kind::Setting,
                shown(input) + " is a folder, so give a folder for the output.");
  Listing listing;
  addFolder(listing, input, output, output);
  const size_t all = listing.photographs.size() + listing.videos.size();
  if (all == 0)
    throw Error(Error::Kind::File, "There is no video or photograph in " + shown(input) + ".");
  refuseClashes(listing);
  for (const std::string& other : listing.others)
    warn(other + " is no video or photograph, and is left out.");

  const auto start = std::chrono::steady_clock::now();
  const int cores = Workers(0).count();
  Batch batch(listing, work);
  batch.run(listing.photographs, cores);
  batch.run(listing.videos, std::max(cores / kCoresPerVideo, 2));
  const std::string summary = "Wrote " + std::to_string(batch.written()) + " of " +
                              counted(all, "file") + " to " + shown(output) + " in " +
                              clockTime(std::chrono::steady_clock::now() - start) + ".";
  if (batch.written() < all)
    throw Error(Error::Kind::File, (interruption() ? "Interrupted. " : "") + summary);
  inform(summary);
}

}  // namespace spot::command
