// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/media.h"

#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <mutex>

#include "base/error.h"
#include "command/console.h"
#include "command/media/caps.h"
#include "command/media/photograph.h"
#include "command/media/source.h"
#include "command/media/tags.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

void noteFieldOrder(GstVideoInfo& info, GstBuffer* picture) {
  const bool interlaced = info.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
                          GST_BUFFER_FLAG_IS_SET(picture, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (interlaced && GST_VIDEO_INFO_FIELD_ORDER(&info) == GST_VIDEO_FIELD_ORDER_UNKNOWN) {
    GST_VIDEO_INFO_FIELD_ORDER(&info) = GST_BUFFER_FLAG_IS_SET(picture, GST_VIDEO_BUFFER_FLAG_TFF)
                                            ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
                                            : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
  }
}

/// Plays an input as far as its first picture.
class Discoverer {
 public:
  explicit Discoverer(Media& media)
      : media_(media), source_(pipeline_, media, [this](GstPad* pad, StreamId id) {
          const std::lock_guard lock(mutex_);
          pads_.emplace(id, GST_PAD(gst_object_ref(pad)));
          return nullptr;
        }) {
    GstElement* sink = pipeline_.add(makeElement("fakesink").get());
    g_object_set(sink, "signal-handoffs", TRUE, "async", FALSE, nullptr);
    g_signal_connect_swapped(sink, "handoff", G_CALLBACK(onPicture), this);
    gst_element_link(source_.pictures(), sink);
  }

  void run() {
    // What there is to warn of comes again when the work is done.
    pipeline_.play({.showWarnings = false});
    if (!done_)
      throw Error(Error::Kind::File, "None of its pictures can be decoded.");
  }

 private:
  static void onPicture(Discoverer* self, GstBuffer* picture, GstPad* pad) {
    if (self->source_.hasAllStreams() && !self->done_.exchange(true)) {
      self->describe(pad);
      noteFieldOrder(self->media_.info, picture);
      self->pipeline_.stop();
    }
  }

  void describe(GstPad* pictures) {
    const CapsPtr decoded(gst_pad_get_current_caps(pictures));
    gst_video_info_from_caps(&media_.info, decoded.get());
    gst_video_orientation_from_tag(tagsOn(pictures).get(), &media_.orientation);
    if (gint64 length = 0;
        gst_pad_peer_query_duration(pictures, GST_FORMAT_TIME, &length) && length > 0)
      media_.duration = Duration(length);

    const std::lock_guard lock(mutex_);
    for (const auto& [id, pad] : pads_) {
      const TagsPtr tags = tagsOn(pad.get());
      Stream& stream = media_.streams.emplace_back(Stream{id, capsOf(pad.get())});
      gst_tag_list_get_uint(tags.get(), GST_TAG_BITRATE, &stream.bitRate);
      media_.tags.merge(descriptiveTags(tags.get()));
    }
    g_autoptr(GstEvent) chapters = gst_pad_get_sticky_event(pictures, GST_EVENT_TOC, 0);
    if (chapters)
      media_.extras.emplace_back("the chapters");
  }

  Media& media_;
  std::atomic<bool> done_ = false;
  std::mutex mutex_;  // Guards pads_.
  std::map<StreamId, ObjectPtr<GstPad>> pads_;
  Pipeline pipeline_;
  Source source_;
};

void requireReadable(const fs::path& path) {
  std::error_code ignored;
  const char* cause = access(path.c_str(), R_OK) != 0       ? g_strerror(errno)
                      : !fs::is_regular_file(path, ignored) ? "it is a folder, a pipe or a device"
                      : fs::file_size(path, ignored) == 0   ? "it is empty"
                                                            : nullptr;
  if (cause)
    throw Error(Error::Kind::File, "Cannot read " + shown(path) + ": " + cause + ".");
}

void discoverVideo(Media& media) {
  try {
    Discoverer(media).run();
  } catch (const Error& error) {
    throw Error(Error::Kind::File,
                "Found no video in " + shown(media.location) + ". " +
                    (media.layout.share < 1 ? "It is cut short, and its index may be lost."
                                            : error.what()));
  }
}

void reportCutShort(const Media& media) {
  const double share = media.layout.share;
  std::string text = shown(media.location) + " is cut short: it ends after " +
                     std::to_string(int(100 * share)) + " % of its data";
  if (media.duration) {
    text += ", near " + clockTime(std::chrono::duration_cast<Duration>(*media.duration * share)) +
            " of " + clockTime(*media.duration);
  }
  if (!media.partial)
    throw Error(Error::Kind::File, text + ". Give --partial to work on what there is.");
  reportFailure(text + ".");
}

}  // namespace

Media openMedia(const std::string& location, bool partial) {
  Media media;
  media.location = location;
  media.partial = partial;
  std::error_code ignored;
  const bool device = location.starts_with("/dev/v") && fs::is_character_file(location, ignored);
  if (device || (gst_uri_is_valid(location.c_str()) && location.find("://") != std::string::npos)) {
    g_autofree char* path = g_filename_from_uri(location.c_str(), nullptr, nullptr);
    media.location = path ? path : device ? "v4l2://" + location : location;
    media.isFile = path;
  }
  if (!media.isFile) {
    discoverVideo(media);
    return media;
  }

  requireReadable(media.location);
  if ((media.photograph = Photograph::read(media.location))) {
    media.info = media.photograph->info();
    media.extras = media.photograph->extras();
    return media;
  }
  media.layout = readLayout(media.location);
  media.extras = media.layout.extras;
  discoverVideo(media);
  if (const size_t listed = media.layout.listedStreams; listed > media.streams.size())
    media.extras.push_back(counted(listed - media.streams.size(), "unreadable track"));
  if (media.layout.share < 1)
    reportCutShort(media);
  return media;
}

}  // namespace spot::command
