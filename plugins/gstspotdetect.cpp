// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotdetect
 *
 * Finds objects with Haar and LBP cascades, or with small networks. As it comes, it gives the boxes
 * of OpenCV's detectMultiScale. After spotbackground it searches only where the picture changed.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotbackground ! spotdetect ! \
 *     spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotdetect.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "base/hiding_query.h"
#include "base/video_element.h"
#include "cascade_detector/cascade_detector.h"
#include "network_detector/network_detector.h"
#include "search/searcher.h"

namespace spot::plugin {
namespace {

struct DetectSettings {
  std::string cascades = "frontalface_default";
  std::string networks;
  cascade_detector::Options cascade;
  search::SearchOptions search;
  std::string include;
  std::string exclude;
  int threads = 0;
};

template <auto member>
auto& option(DetectSettings& settings) {
  return settings.search.*member;
}

template <auto member>
auto& cascadeOption(DetectSettings& settings) {
  return settings.cascade.*member;
}

/// What the settings come to once they are parsed and loaded.
struct Setup {
  std::string cascades;
  network_detector::Networks networks;
  std::vector<cascade_detector::ObjectClass> classes;
  cascade_detector::Options cascade;
  search::SearchOptions search;

  bool empty() const { return classes.empty() && networks.empty(); }

  search::Searcher makeSearcher(const std::optional<HidingNeeds>& hiding) const {
    search::SearchOptions options = search;
    if (hiding) {
      options.thorough = hiding->thorough;
      // Cascades have no quicker way to search each frame's changes than all of their search.
      const bool spreads = !hiding->thorough || classes.empty();
      options.period = spreads ? std::min(options.period, hiding->hold * 3 / 5) : Duration{};
    }
    search::Detectors detectors;
    network_detector::addDetectors(networks, detectors, options.thorough);
    cascade_detector::Options cascadeOptions = cascade;
    cascadeOptions.thorough = options.thorough;
    cascade_detector::addDetectors(classes, cascadeOptions, detectors);
    return {std::move(detectors), std::move(options)};
  }
};

class Detect : public Configured<DetectSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Detect>& element) {
    describeVideo(element);
    element.metadata("Object detector", "Filter/Analyzer/Video",
                     "Finds faces and other objects with small networks or Haar and LBP cascades");
    element.text(
        "cascades",
        "What to look for: comma-separated [label=]name-or-path, each with any of "
        ":mirrored, :both (as it is and mirrored), :in=label (inside those objects) and "
        ":opinion (only verifies, with close-look). Cascades with one label give one object; "
        "an empty list turns the search off",
        &Settings::cascades);
    element.text(
        "networks",
        "What to find with neural networks: comma-separated labels, of face and COCO's 80, "
        "such as person and car. Turns the default cascade off unless cascades is set too",
        &Settings::networks);
    element.number("scale-factor", "The ratio of one of a cascade's window sizes to the next",
                   cascadeOption<&cascade_detector::Options::scaleFactor>, 1.01, 10);
    element.number("min-neighbors",
                   "An object needs more than this many hits (0 = give every hit); close-look "
                   "weighs hits instead",
                   cascadeOption<&cascade_detector::Options::minNeighbors>, 0, G_MAXINT);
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
    element.flag("close-look",
                 "Scan quickly and leniently, then verify each candidate up close, tilted and with "
                 "its contrast lifted. More accurate, but the boxes are no longer OpenCV's",
                 cascadeOption<&cascade_detector::Options::verify>);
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

  void configure(const Settings& next, const Names& changed) override {
    const bool cascadesGiven = cascadesGiven_ || changed.contains("cascades");
    Setup setup = searcher_ ? setup_ : Setup{};
    const bool sameNetworks = searcher_ && next.networks == settings().networks;
    if (!sameNetworks)
      setup.networks = network_detector::loadNetworks(next.networks);
    setup.cascades = cascadesGiven || setup.networks.empty() ? next.cascades : std::string();
    const bool sameCascades = searcher_ && setup.cascades == setup_.cascades;
    if (!sameCascades)
      setup.classes = cascade_detector::loadClasses(setup.cascades);
    setup.cascade = next.cascade;
    search::AreaLimit area = std::exchange(setup.search, next.search).area;
    area.set(next.include, next.exclude);
    setup.search.area = std::move(area);
    if (!sameNetworks || !sameCascades || setup.cascade != setup_.cascade ||
        setup.search != setup_.search) {
      setSearcher(setup.makeSearcher(hiding_));
      setup_ = std::move(setup);
    }
    if (!workers_ || next.threads != settings().threads)
      workers_.emplace(next.threads);
    cascadesGiven_ = cascadesGiven;
  }

  void start() override {
    const std::lock_guard lock(mutex_);
    totals_ = {};
  }

  void stop() override { searcher_.reset(); }

  void negotiated(GstCaps* /*output*/) override {
    framePeriod_ = format().framePeriod();
    askDownstream();
  }

  bool takeUpstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_RECONFIGURE)
      downstreamChanged_ = true;
    return false;
  }

  void askDownstream() {
    const std::optional<HidingNeeds> hiding = hidingNeedsDownstream(transform()->srcpad);
    if (std::exchange(hiding_, hiding) == hiding)
      return;
    GST_INFO_OBJECT(owner(), "the search is now %s",
                    hiding && hiding->thorough ? "thorough" : "as it is set");
    setSearcher(setup_.makeSearcher(hiding_));
  }

  void setSearcher(search::Searcher searcher) {
    searcher_ = std::move(searcher);
    // A spread search must be finished on the last frame of a shot, and only the next frame tells.
    const bool looksAhead = hiding_ && searcher_->spreads();
    if (looksAhead_.exchange(looksAhead) != looksAhead)
      gst_element_post_message(owner(), gst_message_new_latency(GST_OBJECT(owner())));
  }

  Duration delay() const override { return looksAhead_ ? framePeriod_.load() : Duration{}; }

  void restart() override { searcher_->restart(); }

  void submit(VideoBuffer buffer) override {
    if (downstreamChanged_.exchange(false))
      askDownstream();
    if (waiting_)
      searchWaiting(mayStartShot(buffer));
    waiting_ = std::move(buffer);
    if (!looksAhead_)
      searchWaiting(false);
  }

  void drain() override {
    if (waiting_)
      searchWaiting(true);
  }

  void discard() override { waiting_.reset(); }
  size_t held() const override { return waiting_ ? 1 : 0; }

  /// Without spotbackground, it is an element further on that finds the cuts.
  static bool mayStartShot(const VideoBuffer& buffer) {
    const std::optional<background::Motion> motion = buffer.motion();
    return !motion || motion->cut || buffer.pictureScene().cut;
  }

  void searchWaiting(bool endsShot) {
    VideoBuffer buffer = *std::exchange(waiting_, std::nullopt);
    if (endsShot)
      searcher_->finishCycle();
    VideoElement::submit(std::move(buffer));
  }

  void process(VideoBuffer& buffer) override {
    if (setup_.empty())
      return;
    // For the searchers that later settings make.
    setup_.search.area.meet(buffer.size());
    const auto began = std::chrono::steady_clock::now();
    const std::optional<background::Motion> motion = buffer.motion();
    Scene scene = buffer.pictureScene();
    const search::SearchCounts counts =
        searcher_->search({buffer.picture(), buffer.timing().elapsed, buffer.pace(), *workers_},
                          motion ? &*motion : nullptr, scene);
    for (const LabelCoverage& coverage : scene.coverage.labels) {
      GST_LOG_OBJECT(owner(),
                     "%s: lag %" GST_TIME_FORMAT ", after %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                     " windows; %zu objects in all",
                     coverage.label.c_str(), GST_TIME_ARGS(clockTimeOf(coverage.lag)),
                     counts.windowsEvaluated, counts.windowsPossible, scene.objects.size());
    }
    buffer.setPictureScene(std::move(scene));

    const std::lock_guard lock(mutex_);
    ++totals_.frames;
    totals_.counts.windowsPossible += counts.windowsPossible;
    totals_.counts.windowsEvaluated += counts.windowsEvaluated;
    totals_.time += std::chrono::steady_clock::now() - began;
  }

  GstStructure* stats() const {
    const std::lock_guard lock(mutex_);
    // clang-format off
    return gst_structure_new("spotdetect-stats",
        "frames", G_TYPE_UINT64, totals_.frames,
        "windows-possible", G_TYPE_UINT64, guint64(totals_.counts.windowsPossible),
        "windows-evaluated", G_TYPE_UINT64, guint64(totals_.counts.windowsEvaluated),
        "time", G_TYPE_UINT64, guint64(totals_.time.count()),
        nullptr);
    // clang-format on
  }

  Setup setup_;
  std::optional<search::Searcher> searcher_;
  std::optional<Workers> workers_;
  bool cascadesGiven_ = false;
  std::optional<HidingNeeds> hiding_;
  std::optional<VideoBuffer> waiting_;  // Not yet searched.

  std::atomic<bool> downstreamChanged_ = false;
  std::atomic<bool> looksAhead_ = false;
  std::atomic<Duration> framePeriod_ = kNominalFramePeriod;

  mutable std::mutex mutex_;  // Guards the totals.
  Totals totals_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotdetect, spot::plugin::Detect, "GstSpotDetect");
