// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotidentify
 *
 * Gives each face track a person number that lasts across cuts, exits and returns, and a name from
 * a gallery of photographs. This is biometric processing, which the user must be entitled to do.
 * Each change of a track's person or name posts a "spot-identify" element message.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotidentify ! \
 *     spotexport ! filesink location=people.jsonl
 * ```
 */
#include "gstspotidentify.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/names_query.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "identify/gallery_folder.h"
#include "identity/identifier.h"
#include "scene/labels.h"
#include "scene/names.h"

namespace spot::plugin {
namespace {

struct IdentifySettings {
  std::string gallery;
  identity::Options options;
};

template <auto member>
auto& threshold(IdentifySettings& settings) {
  return settings.options.thresholds.*member;
}

const char* nameOf(identity::Matcher::Outcome outcome) {
  constexpr std::array kNames{"undecided", "joined", "enrolled", "confirmed", "refuted"};
  return kNames.at(std::size_t(outcome));
}

class Identify : public Configured<IdentifySettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Identify>& element) {
    describeVideo(element);
    element.metadata("Face identifier", "Filter/Analyzer/Video",
                     "Numbers the people whose faces are tracked, and names them from photographs");
    element.text("gallery",
                 "A folder with NAME.jpg or NAME/*.jpg for each person to name (empty = only "
                 "number people)",
                 &Settings::gallery);
    element.number("person-similarity",
                   "How alike a face and a person must be, as a cosine, for the face to get that "
                   "person's number",
                   threshold<&identity::Thresholds::person>, 0.3F, 1);
    element.number("name-similarity",
                   "How alike a person and a name's photographs must be, as a cosine, for the "
                   "person to get that name",
                   threshold<&identity::Thresholds::name>, 0.2F, 1);
    element.number(
        "check-interval",
        "Check the person of a track at least this often, in nanoseconds, even with no "
        "sign that it has moved to another face",
        [](auto& settings) -> auto& { return settings.options.checkInterval; }, Duration::zero(),
        std::chrono::hours(1));
    element.structure("stats",
                      "The frames and embeddings since the start, and the people now remembered",
                      &Identify::stats);
  }

 private:
  struct Totals {
    guint64 frames = 0;
    guint64 embeddings = 0;
    guint people = 0;
  };

  void configure(const Settings& next, const Names& changed) override {
    auto fresh = identifier_ ? nullptr : std::make_unique<identity::Identifier>();
    if (fresh || changed.contains("gallery"))
      gallery_ = next.gallery.empty() ? identity::Gallery() : readGallery(next.gallery);
    if (fresh)
      identifier_ = std::move(fresh);
    identifier_->configure(gallery_, next.options);
    const std::lock_guard lock(mutex_);
    names_ = gallery_.names();
  }

  void start() override {
    warned_ = tracked_ = false;
    const std::lock_guard lock(mutex_);
    totals_ = {};
  }

  /// No embedding outlasts the stream.
  void stop() override {
    identifier_.reset();
    gallery_ = {};
    changes_ = {};
  }

  void restart() override { identifier_->restart(); }

  void process(VideoBuffer& buffer) override {
    if (!buffer.scene()) {
      if (!std::exchange(warned_, true))
        warn(kNoObjectsWarning);
      return identifier_->restart();
    }
    Scene scene = buffer.pictureScene();
    requireTracks(scene);
    const std::vector<identity::Report> reports = identifier_->update(
        buffer.picture(), {buffer.timing().elapsed, buffer.pace(), live()}, scene);
    for (const identity::Report& report : reports) {
      GST_DEBUG_OBJECT(owner(), "track %u: %s, person %u, on a view of quality %.2f",
                       guint(report.track), nameOf(report.outcome), guint(report.person),
                       report.quality);
    }
    for (const Object& face : changes_.update(scene))
      postIdentity(face, buffer.timing());
    buffer.setPictureScene(std::move(scene));

    const std::lock_guard lock(mutex_);
    ++totals_.frames;
    totals_.embeddings += reports.size();
    totals_.people = guint(identifier_->people());
  }

  void postIdentity(const Object& face, const Timing& timing) const {
    // clang-format off
    post(gst_structure_new("spot-identify",
        "id", G_TYPE_UINT, guint(face.id),
        "person", G_TYPE_UINT, guint(face.person),
        "name", G_TYPE_STRING, face.name.c_str(),
        "stream-time", G_TYPE_UINT64, guint64(timing.streamTime.count()),
        "running-time", G_TYPE_UINT64, clockTimeOf(timing.runningTime),
        nullptr));
    // clang-format on
  }

  void requireTracks(const Scene& scene) {
    tracked_ = tracked_ || std::ranges::any_of(scene.objects, [](const Object& object) {
                 return object.id != TrackId::None;
               });
    if (!tracked_ && std::ranges::any_of(scene.objects, [](const Object& object) {
          return isFace(object) && object.origin != ObjectOrigin::Tracked &&
                 object.state == ObjectState::Confirmed;
        }))
      throw Error(Error::Kind::Stream,
                  "The faces have no tracks. Put spottrack before spotidentify.");
  }

  bool answerQuery(GstQuery* query) override {
    const std::lock_guard lock(mutex_);
    return answerNames(query, names_);
  }

  GstStructure* stats() const {
    const std::lock_guard lock(mutex_);
    // clang-format off
    return gst_structure_new("spotidentify-stats",
        "frames", G_TYPE_UINT64, totals_.frames,
        "embeddings", G_TYPE_UINT64, totals_.embeddings,
        "people", G_TYPE_UINT, totals_.people,
        nullptr);
    // clang-format on
  }

  std::unique_ptr<identity::Identifier> identifier_;
  identity::Gallery gallery_;
  IdentityChanges changes_;
  bool warned_ = false;
  bool tracked_ = false;  // An object has had an id.

  mutable std::mutex mutex_;  // Guards the rest. No other lock is taken under it.
  std::vector<std::string> names_;
  Totals totals_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotidentify, spot::plugin::Identify, "GstSpotIdentify");
