// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotdetect
 *
 * Finds objects with Haar and LBP cascades. Alone, it gives the boxes of OpenCV's
 * detectMultiScale. After spotbackground it searches only where the picture changed.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotbackground ! spotdetect ! \
 *     spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotdetect.h"

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "base/box_text.h"
#include "base/search_query.h"
#include "base/video_element.h"
#include "search/searcher.h"

namespace spot::plugin {
namespace {

struct DetectSettings {
  std::string cascades = "frontalface_default";
  search::SearchOptions search;
  std::string include;
  std::string exclude;
  int threads = 0;

  search::SearchOptions options() const {
    search::SearchOptions options = search;
    options.include = parseBoxes(include, "include");
    options.exclude = parseBoxes(exclude, "exclude");
    return options;
  }
};

template <auto member>
auto& option(DetectSettings& settings) {
  return settings.search.*member;
}

class Detect : public Configured<DetectSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Detect>& element) {
    describeVideo(element);
    element.metadata("Object detector", "Filter/Analyzer/Video",
                     "Finds faces and other objects with Haar and LBP cascades");
    element.text("cascades",
                 "What to look for: comma-separated [label=]name-or-path, each with any of "
                 ":mirrored, :both (as it is and mirrored), :in=label (inside those objects) and "
                 ":opinion (only judges in a close look). Cascades with one label give one object; "
                 "an empty list turns the search off",
                 &Settings::cascades);
    element.number("scale-factor", "The ratio of one window size to the next",
                   option<&search::SearchOptions::scaleFactor>, 1.01, 10);
    element.number("min-neighbors",
                   "An object needs more than this many hits (0 = give every hit); a close look "
                   "weighs hits instead",
                   option<&search::SearchOptions::minNeighbors>, 0, G_MAXINT);
    element.number("min-size", "The least width and height of an object, in pixels",
                   option<&search::SearchOptions::minSize>, 0, G_MAXINT);
    element.number("max-size",
                   "The greatest width and height of an object, in pixels (0 = no limit)",
                   option<&search::SearchOptions::maxSize>, 0, G_MAXINT);
    element.number("size-reference",
                   "Take min-size and max-size as meant for a picture with this shorter side, such "
                   "as 1080, and scale them for others (0 = never scale)",
                   option<&search::SearchOptions::sizeReference>, 0, kLongestSide);
    element.number("search-period",
                   "Spread the search for new objects over this many nanoseconds (0 = all of it on "
                   "every frame); known objects are followed in between",
                   option<&search::SearchOptions::period>, Duration::zero(),
                   std::chrono::minutes(1));
    element.flag(
        "close-look",
        "ScanJob quickly and leniently, then judge each candidate up close, tilted and with "
        "its contrast lifted. More accurate, but the boxes are no longer OpenCV's",
        option<&search::SearchOptions::closeLook>);
    element.text("include",
                 "Find only objects whose centre is in these boxes: x,y,width,height;... "
                 "(empty = the whole frame)",
                 &Settings::include);
    element.text("exclude", "Find no object whose centre is in these boxes: x,y,width,height;...",
                 &Settings::exclude);
    element.threads(&Settings::threads);
    element.structure("stats",
                      "Totals since the start: frames, windows-possible, windows-evaluated, and "
                      "time spent, in nanoseconds",
                      &Detect::stats);
  }

 private:
  struct Totals {
    guint64 frames = 0;
    search::SearchCounts counts;
    Duration time{};
  };

  void configure() override {
    if (!workers_ || settings().threads != threads_)
      workers_.emplace(threads_ = settings().threads);

    const search::SearchOptions options = settings().options();
    if (!searcher_ || settings().cascades != cascades_) {
      std::vector<search::Kind> kinds = search::loadKinds(settings().cascades);
      const std::lock_guard lock(kindsMutex_);
      kinds_ = std::move(kinds);
      cascades_ = settings().cascades;
    } else if (options == searcher_->options()) {
      return;
    }
    searcher_.emplace(kinds_, options);
  }

  void start() override {
    const std::lock_guard lock(totalsMutex_);
    totals_ = {};
  }

  void stop() override { searcher_.reset(); }

  void restart() override { searcher_->restart(); }

  void process(VideoBuffer& buffer) override {
    if (kinds_.empty())
      return;
    const auto began = std::chrono::steady_clock::now();
    const std::optional<background::Motion> motion = buffer.motion();
    Scene scene = buffer.pictureScene();
    const search::SearchCounts counts =
        searcher_->search({buffer.picture(), buffer.timing().elapsed, buffer.pace(), *workers_},
                          motion ? &*motion : nullptr, scene);
    buffer.setPictureScene(std::move(scene));

    const std::lock_guard lock(totalsMutex_);
    ++totals_.frames;
    totals_.counts.windowsPossible += counts.windowsPossible;
    totals_.counts.windowsEvaluated += counts.windowsEvaluated;
    totals_.time += std::chrono::steady_clock::now() - began;
  }

  /// With a searcher of its own, since the stream's may be busy, and must not lose its place.
  bool answerQuery(GstQuery* query) override {
    SearchRequest* request = searchRequestOf(query);
    std::unique_lock lock(kindsMutex_);
    if (!request || kinds_.empty())
      return false;
    search::Searcher searcher(kinds_, requestedSettings().options());
    lock.unlock();
    Workers oneThread;
    searcher.search({request->picture, kNominalFramePeriod, Pace::OnTime, oneThread}, nullptr,
                    request->scene);
    return true;
  }

  GstStructure* stats() const {
    const std::lock_guard lock(totalsMutex_);
    // clang-format off
    return gst_structure_new("spotdetect-stats",
        "frames", G_TYPE_UINT64, totals_.frames,
        "windows-possible", G_TYPE_UINT64, guint64(totals_.counts.windowsPossible),
        "windows-evaluated", G_TYPE_UINT64, guint64(totals_.counts.windowsEvaluated),
        "time", G_TYPE_UINT64, guint64(totals_.time.count()),
        nullptr);
    // clang-format on
  }

  std::string cascades_;   // The list that kinds_ came from.
  std::mutex kindsMutex_;  // Guards changes to the next, and reads from other threads.
  std::vector<search::Kind> kinds_;
  std::optional<search::Searcher> searcher_;
  int threads_ = 0;
  std::optional<Workers> workers_;

  mutable std::mutex totalsMutex_;  // Guards the next. Nothing is locked while it is held.
  Totals totals_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotdetect, spot::plugin::Detect, "GstSpotDetect");
