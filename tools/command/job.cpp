// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/job.h"

#include <cmath>

#include "base/error.h"
#include "base/upstream.h"
#include "command/console.h"
#include "command/interruption.h"
#include "command/media/source.h"
#include "command/pads.h"

namespace spot::command {
namespace {

using namespace std::chrono_literals;

/// Decoders drop a few pictures at a stream's ends without anything being wrong.
constexpr Duration kMostUndecoded = 500ms;

/// Returns `next`, which is now in the pipeline.
GstElement* append(Pipeline& pipeline, GstElement* last, GstElement* next) {
  if (!GST_OBJECT_PARENT(next))
    pipeline.add(next);
  // Comparing caps would cost a photograph about as much as its decoding.
  if (!gst_element_link_pads_full(last, "src", next, "sink", GST_PAD_LINK_CHECK_HIERARCHY))
    throw Error(Error::Kind::Setting, "The chain must take video and give video.");
  return next;
}

/// Returns `chain`.
GstElement* addChain(Pipeline& pipeline, const Source& source, GstElement* chain) {
  return append(pipeline, append(pipeline, source.pictures(), makeElement("videoconvert").get()),
                chain);
}

std::string howFar(const Media& media, const Source& source) {
  if (media.photograph)
    return "in " + shown(media.location);
  return "at " + clockTime(source.decoded()) +
         (media.duration ? " of " + clockTime(*media.duration) : "") + " in " +
         shown(media.location);
}

void checkWhole(const Media& media, const Source& source) {
  if (source.frames() == 0)
    throw Error(Error::Kind::File, "No picture of " + shown(media.location) + " was decoded.");
  if (source.read() - source.decoded() <= kMostUndecoded)
    return;
  const std::string text = "The pictures end " + howFar(media, source) + ", whose rest is damaged.";
  if (!media.partial)
    throw Error(Error::Kind::File, text + " Give --partial to work on what there is.");
  reportFailure(text);
}

Outcome play(Pipeline& pipeline, const Source& source, const Media& media, const Pass& pass) {
  // An interruption is the only end that a camera has.
  const bool endless = !media.isFile && !media.duration;
  Progress progress(pass.activity);
  const auto showProgress = [&] {
    if (media.duration)
      progress.update(inSeconds(source.decoded()) / inSeconds(*media.duration));
    else
      progress.update(source.decoded());
  };
  try {
    pipeline.play({.subject = shown(media.location),
                   .onMessage = pass.onMessage,
                   .onTick = showProgress,
                   .drainOnInterruption = pass.writes && (media.partial || endless)});
  } catch (const Interrupted&) {
    throw Interrupted("Interrupted " + howFar(media, source) + ". Its output was not kept.");
  } catch (const Error& error) {
    if (source.frames() == 0)
      throw;
    throw Error(error.kind(), "Stopped " + howFar(media, source) + ": " + error.what());
  }
  if (interruption() && pass.writes && media.partial && !endless)
    reportFailure("Interrupted " + howFar(media, source) + ". The output ends there.");
  checkWhole(media, source);
  return {source.frames(), source.decoded()};
}

void nameChanges(const Media& media, const std::string& output, std::vector<std::string> changes) {
  if (!media.extras.empty())
    changes.push_back(listed(media.extras) + " cannot be kept");
  for (const std::string& change : changes)
    warn(shown(output) + ": " + change + ".");
  if (!media.tags.empty())
    inform(shown(output) +
           " gets none of the tags: " + listed({media.tags.begin(), media.tags.end()}) + ".");
}

}  // namespace

Outcome analyse(const Media& media, GstElement* chain, const Pass& pass) {
  Pipeline pipeline;
  const Source source(pipeline, media);
  addChain(pipeline, source, chain);
  if (padOf(chain, "src"))
    append(pipeline, chain, makeElement("fakesink").get());
  return play(pipeline, source, media, pass);
}

Job::Job(const Media& media, const std::string& output, const Encoding& encoding) : media_(media) {
  if (output == "-") {
    destination_ = makeWindow();
    return;
  }
  file_.emplace(output, encoding.force, encoding.inputsWith(media.location));
  destination_ = makeFile(media, file_->temporary(), encoding);
  nameChanges(media, output, destination_->changes);
}

Outcome Job::run(GstElement* chain, Pass pass) {
  write(chain, std::move(pass));
  commit();
  return outcome_;
}

void Job::write(GstElement* chain, Pass pass) {
  Pipeline pipeline;
  GstElement* pictures = destination_->addTo(pipeline);
  const Source source(pipeline, media_,
                      [&](GstPad*, StreamId id) { return destination_->inputFor(id); });
  GstElement* last = append(pipeline, addChain(pipeline, source, chain), makePictureQueue().get());
  if (media_.orientation != GST_VIDEO_ORIENTATION_IDENTITY &&
      !plugin::turnedUpstream(padOf(last, "sink"))) {
    const ElementPtr turn =
        makeChain("videoconvert ! videoflip video-direction=" + std::to_string(media_.orientation));
    last = append(pipeline, last, turn.get());
  }
  append(pipeline, last, pictures);
  pass.writes = true;
  outcome_ = play(pipeline, source, media_, pass);
  destination_->finish();
}

void Job::commit() {
  if (file_)
    file_->commit();
}

std::string Job::summary() const {
  const std::string frames = counted(outcome_.frames, "frame") + ", " + clockTime(outcome_.length);
  if (!file_)
    return "Showed " + frames + ".";
  std::error_code ignored;
  g_autofree char* size = g_format_size(std::filesystem::file_size(file_->path(), ignored));
  const Duration spent = std::chrono::steady_clock::now() - start_;
  if (media_.photograph)
    return "Wrote " + shown(file_->path()) + ": " + size + ".";
  return "Wrote " + shown(file_->path()) + ": " + frames + ", " + size + ". It took " +
         clockTime(spent) + ", at " +
         std::to_string(std::lround(double(outcome_.frames) / inSeconds(spent))) +
         " frames a second.";
}

}  // namespace spot::command
