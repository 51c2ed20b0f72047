// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/one_file.h"

#include <fstream>

#include "base/error.h"
#include "command/job.h"
#include "command/pads.h"
#include "command/properties.h"
#include "command/redact/decoded_footage.h"
#include "command/redact/review_report.h"
#include "two_pass/completion.h"

namespace spot::command {
namespace {

using namespace two_pass;

/// Tracks are followed in frames of no more pixels, so that many fit in memory at once.
constexpr double kPixelsToFollowIn = 960 * 540;

/// Its spoteffect is called "effect".
ElementPtr makeHidingChain(const std::string& finder, const RedactRequest& request) {
  ElementPtr chain = makeChain(finder + " ! spoteffect name=effect");
  setProperties(childOf(chain.get(), "effect"), request.properties);
  return chain;
}

/// A photograph has no next frame to follow anything into, so it gets the cheapest filter. A
/// folder's photographs have a core each already.
ElementPtr makeOnePassChain(const Media& media, const RedactRequest& request) {
  ElementPtr chain = makeHidingChain(request.search.finder + " name=finder", request);
  if (media.photograph) {
    // GStreamer 1.22's launch parser leaks a child that it sets two properties of.
    GstElement* finder = childOf(chain.get(), "finder");
    setProperties(finder, {"track::model=color", "track::particles=1"});
    if (request.folder)
      setProperty(finder, "n-threads", "1");
  }
  return chain;
}

void checkBoxes(const std::vector<TypedBox>& boxes, const Media& media,
                std::optional<Duration> length) {
  const Size size = mappingOf(media).pictureSize();
  for (const TypedBox& typed : boxes) {
    if (length && typed.time > *length)
      throw Error(Error::Kind::Setting,
                  typed.text + " is after the end, at " + clockTime(*length) + ".");
    if (intersection(typed.box, BoxF::of(size)).empty()) {
      throw Error(Error::Kind::Setting, typed.text + " is outside the picture, which is " +
                                            std::to_string(size.width) + 'x' +
                                            std::to_string(size.height) + " as shown.");
    }
  }
}

/// All that is learnt of one input between its search and its rendering.
class SecondPass {
 public:
  SecondPass(const Media& media, const RedactRequest& request, Analysis& analysis)
      : media_(media), request_(request), analysis_(analysis), revision_(analysis.highestId()) {
    checkSelection();
    if (!request.sparing.empty())
      sparePeople();
    // A track file is rendered as it stands.
    if (!request.tracks) {
      DecodedFootage footage(media, analysis, "Following tracks", kPixelsToFollowIn);
      note(completeTracks(request.selection, analysis, footage, revision_));
    }
    followTypedBoxes();
  }

  const std::vector<ReviewPoint>& reviewPoints() const { return reviewPoints_; }

  /// Writes `file`, and gives the chain that renders it.
  ElementPtr write(const OutputFile& file) const {
    std::ofstream lines(file.temporary(), std::ios::binary);
    revision_.write(analysis_, lines);
    if (!lines.flush())
      throw Error(Error::Kind::File, "Cannot write " + shown(file.path()) + ". Is the disk full?");
    ElementPtr chain = makeHidingChain(
        "spotimport follow=never location=" + launchValue(file.temporary()), request_);
    selectRevision(childOf(chain.get(), "effect"));
    return chain;
  }

 private:
  void note(const std::vector<ReviewPoint>& more) {
    reviewPoints_.insert(reviewPoints_.end(), more.begin(), more.end());
  }

  /// A selection that matches nothing would hide nothing, in silence.
  void checkSelection() const {
    if (request_.tracks)
      request_.checkLabels(analysis_.labels());
    const Selection& selection = request_.selection;
    if (!selection.choosesAll() && !selection.choosesByName() &&
        std::ranges::none_of(analysis_.tracklets(),
                             [&](const Tracklet& one) { return selection.choosesId(one.id); }))
      throw Error(Error::Kind::File,
                  "ids: no track in " + shown(media_.location) + " has one of them.");
  }

  void sparePeople() {
    const People people = findPeople(media_, analysis_);
    note(people.spare(request_.sparing.choose(people, media_, request_.search, request_.folder),
                      analysis_, revision_));
  }

  void followTypedBoxes() {
    checkBoxes(request_.boxes, media_, analysis_.duration());
    const Mapping mapping = mappingOf(media_);
    std::vector<Sighting> boxes;
    for (const TypedBox& typed : request_.boxes) {
      const FrameNumber frame = analysis_.frameAt(typed.time);
      const BoxF box = mapping.toFrame(intersection(typed.box, BoxF::of(mapping.pictureSize())));
      boxes.push_back({frame, rescaled(box, media_.size(), analysis_.record(frame).scene.size)});
    }
    DecodedFootage footage(media_, analysis_, "Following boxes");
    note(followBoxes(boxes, analysis_, footage, revision_));
  }

  /// The user's lists must not leave out what was added.
  void selectRevision(GstElement* effect) const {
    const auto addTo = [&](const char* list, const std::string& entries) {
      setProperty(effect, list, propertyText(effect, list) + ',' + entries);
    };
    if (revision_.sparesAny() || analysis_.names().contains(kSparedName))
      addTo("spare-names", kSparedName);
    if (!request_.selection.labels().empty() &&
        (!request_.boxes.empty() || analysis_.labels().contains(kManualLabel)))
      addTo("labels", kManualLabel);
    if (!request_.selection.choosesAll()) {
      std::string ids;
      for (const TrackId id : revision_.addedIds())
        ids += std::to_string(std::uint32_t(id)) + ',';
      addTo("ids", ids);
    }
  }

  const Media& media_;
  const RedactRequest& request_;
  Analysis& analysis_;
  Revision revision_;
  std::vector<ReviewPoint> reviewPoints_;
};

/// Gives what there is to say beyond the job's own summary.
std::string redactInTwoPasses(const Media& media, const std::string& output,
                              const RedactRequest& request, Job& job) {
  checkBoxes(request.boxes, media, media.duration);
  ReviewReport report(media, output, request);
  OutputFile tracks = request.saveTracks ? OutputFile(*request.saveTracks, request.encoding.force,
                                                      request.encoding.inputsWith(media.location))
                                         : OutputFile::scratch();
  Analysis analysis = firstPass(media, request.search);
  const SecondPass pass(media, request, analysis);
  const ElementPtr chain = pass.write(tracks);
  report.watch(padOf(chain.get(), "src"), pass.reviewPoints(), analysis);
  job.run(chain.get(), {"Redacting"});
  std::string summary;
  if (request.saveTracks) {
    tracks.commit();
    summary = "\nWrote the tracks to " + shown(tracks.path()) + '.';
  }
  if (std::ranges::none_of(analysis.tracklets(), &Tracklet::confirmed) && request.boxes.empty() &&
      !request.tracks)
    summary += "\nNothing was found for certain in " + shown(media.location) + '.';
  return summary + report.finish();
}

}  // namespace

void redactFile(const std::string& input, const std::string& output, const RedactRequest& request) {
  const Media media = openMedia(input, request.partial);
  if (!media.isFile && request.needsTwoPasses()) {
    throw Error(Error::Kind::Setting, shown(input) +
                                          " can be read only once, which is too few for sparing, "
                                          "--hide and track files. Record it to a file first.");
  }
  Job job(media, output, request.encoding);
  std::string more;
  if (request.needsTwoPasses() || request.review || (media.isFile && !media.photograph))
    more = redactInTwoPasses(media, output, request, job);
  else
    job.run(makeOnePassChain(media, request).get(), {"Redacting"});
  if (!request.folder)
    inform(job.summary() + more);
  else if (!more.empty())
    inform(more.substr(1));
}

}  // namespace spot::command
