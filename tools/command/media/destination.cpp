// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/destination.h"

#include <gst/app/gstappsink.h>

#include <list>
#include <map>
#include <optional>

#include "base/error.h"
#include "command/console.h"
#include "command/media/carried_streams.h"
#include "command/media/photograph.h"
#include "command/media/source.h"
#include "command/media/tags.h"
#include "command/media/timing.h"
#include "command/media/video_encoder.h"
#include "command/pads.h"
#include "command/properties.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

class Window : public Destination {
 public:
  GstElement* addTo(Pipeline& pipeline) override {
    return pipeline.add(makeChain("videoconvert ! autovideosink").get());
  }
};

class PhotographFile : public Destination {
 public:
  PhotographFile(const Media& media, fs::path path)
      : source_(media.photograph),
        path_(std::move(path)),
        bin_(makeChain(std::string("videoconvert ! appsink name=sink sync=false wait-on-eos=false "
                                   "caps=video/x-raw,format=") +
                       media.info.finfo->name)) {
    GstAppSinkCallbacks callbacks{};
    callbacks.new_sample = [](GstAppSink* sink, gpointer self) {
      static_cast<PhotographFile*>(self)->result_.reset(gst_app_sink_pull_sample(sink));
      return GST_FLOW_OK;
    };
    gst_app_sink_set_callbacks(GST_APP_SINK(childOf(bin_.get(), "sink")), &callbacks, this,
                               nullptr);
  }

  GstElement* addTo(Pipeline& pipeline) override { return pipeline.add(bin_.get()); }
  void finish() override { source_->write(result_.get(), path_); }

 private:
  std::shared_ptr<const Photograph> source_;
  fs::path path_;
  ElementPtr bin_;
  plugin::SamplePtr result_;
};

/// encodebin would do this, but it carries no subtitles and hides its muxer's pads.
class VideoFile : public Destination {
 public:
  VideoFile(const Media& media, fs::path path, const Container& container, const Encoding& encoding)
      : path_(std::move(path)),
        muxer_(makeElement(container.muxer)),
        video_(media, container, encoding, changes),
        carried_(carryStreams(media, container, encoding, changes)) {
    if (media.layout.isMatroska)
      keepMatroskaTimes(padOf(video_.bin.get(), "sink"));
    if (container.hasEditLists)
      videoLength_.emplace(padOf(video_.bin.get(), "src"));
    for (size_t i = 0; i < carried_.size(); ++i) {
      GstElement* bin = carried_[i].bin.get();
      if (media.layout.isMatroska)
        keepMatroskaTimes(padOf(bin, "sink"));
      if (container.hasEditLists && carried_[i].id.kind == StreamKind::Sound)
        primings_.emplace_back(padOf(bin, "src"), i + 1);
    }
    if (g_str_equal(container.muxer, "mp4mux"))
      setProperties(muxer_.get(), {"faststart=true", "faststart-file=" + path_.string() + ".data"});
  }

  GstElement* addTo(Pipeline& pipeline) override {
    GstElement* file = pipeline.add(makeElement("filesink").get());
    setProperties(file, {"location=" + path_.string(), "async=false"});
    gst_element_link(pipeline.add(muxer_.get()), file);
    linkToMuxer(pipeline, video_.bin.get(), video_.muxerPad);
    for (const CarriedStream& stream : carried_) {
      linkToMuxer(pipeline, stream.bin.get(), stream.muxerPad);
      inputs_[stream.id] =
          stream.decoded ? addDecoder(pipeline, stream.bin.get()) : stream.bin.get();
    }
    return video_.bin.get();
  }

  GstElement* inputFor(StreamId id) const override {
    return inputs_.contains(id) ? inputs_.at(id) : nullptr;
  }

  void finish() override {
    if (videoLength_)
      videoLength_->writeEditList(path_);
    for (const Priming& priming : primings_)
      priming.writeEditList(path_);
  }

 private:
  /// One thread reads all streams, in whatever order they are stored, so none may be made to wait
  /// for the muxer. The pace of the video bounds what gathers here.
  void linkToMuxer(Pipeline& pipeline, GstElement* stream, const char* padTemplate) {
    GstElement* queue = pipeline.add(makeElement("queue").get());
    setProperties(queue, {"max-size-buffers=0", "max-size-bytes=0", "max-size-time=0"});
    withholdTags(padOf(queue, "sink"));
    gst_element_link(pipeline.add(stream), queue);
    const ObjectPtr<GstPad> pad(gst_element_request_pad_simple(muxer_.get(), padTemplate));
    if (!pad || gst_pad_link(padOf(queue, "src"), pad.get()) != GST_PAD_LINK_OK)
      throw Error(Error::Kind::Stream,
                  "This container cannot take all the streams. Write a .mkv file.");
  }

  fs::path path_;
  ElementPtr muxer_;
  VideoEncoder video_;
  std::vector<CarriedStream> carried_;
  std::optional<VideoLength> videoLength_;
  std::list<Priming> primings_;
  std::map<StreamId, GstElement*> inputs_;
};

}  // namespace

std::unique_ptr<Destination> makeWindow() { return std::make_unique<Window>(); }

std::unique_ptr<Destination> makeFile(const Media& media, const fs::path& path,
                                      const Encoding& encoding) {
  if (media.photograph && Photograph::canWrite(path))
    return std::make_unique<PhotographFile>(media, path);
  if (const Container* container = Container::of(path); container && !media.photograph)
    return std::make_unique<VideoFile>(media, path, *container, encoding);
  throw Error(Error::Kind::Setting,
              shown(media.location) + (media.photograph ? " is a photograph" : " is a video") +
                  ", so end the output's name in one of " +
                  (media.photograph ? ".jpg .png .tif .bmp" : Container::allExtensions()));
}

}  // namespace spot::command
