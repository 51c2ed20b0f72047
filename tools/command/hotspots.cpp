// SPDX-License-Identifier: LGPL-2.1-or-later
#include <set>

#include "base/error.h"
#include "base/names_query.h"
#include "command/console.h"
#include "command/finder.h"
#include "command/hotspots/cues.h"
#include "command/hotspots/site.h"
#include "command/interruption.h"
#include "command/job.h"
#include "command/redact/sparing.h"
#include "command/subcommands.h"
#include "formats/track_file.h"
#include "identify/gallery_folder.h"
#include "identity/identifier.h"
#include "two_pass/identified_tracks.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;
using two_pass::Analysis;

/// Browsers show interlaced video with its combs. This keeps one picture for each frame;
/// deinterlace would pass on deeper formats as they are. Its methods that read neighbouring fields
/// repeat pictures and timestamps.
constexpr const char* kProgressive =
    "videoconvert ! video/x-raw,format=I420 ! deinterlace fields=top method=linear";

/// Where the names come from: a gallery, a track file, both or neither.
class Naming {
 public:
  explicit Naming(const Arguments& arguments) {
    const std::optional<std::string> folder = arguments.value("gallery");
    const std::optional<std::string> tracks = arguments.value("tracks");
    if (folder)
      gallery_ = plugin::readGallery(*folder);
    names_ = gallery_.names();
    if (tracks) {
      std::ranges::copy(formats::TrackFile::open(*tracks, formats::Match::Auto)->names(),
                        std::back_inserter(names_));
    }
    recognises_ = folder || (!tracks && identity::modelsPresent());
    if (!recognises_ && !tracks)
      warn("A model that tells people apart is missing, so each card has one appearance.");
  }

  const std::vector<std::string>& names() const { return names_; }

  two_pass::IdentifiedTracks identify(const Media& video, Analysis& analysis) const {
    return {analysis, recognises_ ? identificationsOf(findPeople(video, analysis), gallery_)
                                  : identificationsOf(analysis)};
  }

 private:
  identity::Gallery gallery_;
  std::vector<std::string> names_;
  bool recognises_ = false;
};

struct Tracks {
  std::string webVtt;
  std::set<std::string> names;
  size_t spots = 0;  ///< Counted on every frame, as are those with a name.
  size_t named = 0;
};

/// From the very file that browsers play, so that the times and boxes are its own.
Tracks tracksOf(const fs::path& path, const std::string& finder, const Naming& naming) {
  const Media video = openMedia(path);
  Analysis analysis = firstPass(video, {finder, {.thorough = false}});
  const two_pass::IdentifiedTracks identified = naming.identify(video, analysis);
  Tracks tracks;
  CueWriter cues;
  for (two_pass::FrameNumber frame = 0; frame < analysis.frames(); ++frame) {
    throwIfInterrupted();
    const formats::Record record = identified.record(frame);
    for (const Object& object : record.scene.objects) {
      ++tracks.spots;
      if (!object.name.empty()) {
        ++tracks.named;
        tracks.names.insert(object.name);
      }
    }
    cues.add(record);
  }
  tracks.webVtt = cues.finish();
  return tracks;
}

void report(const Tracks& tracks, std::vector<std::string> names) {
  if (tracks.spots == 0)
    return warn("Nothing was found, so the page has no hot spots.");
  if (names.empty())
    return;
  inform(std::to_string(100 * tracks.named / tracks.spots) +
         " % of the hot spots have a name. Check them before you publish.");
  std::erase_if(names, [&](const std::string& name) { return tracks.names.contains(name); });
  if (!names.empty())
    warn("Never seen, and so not on the page: " + plugin::listedNames(names) + ".");
}

Media openVideo(const Arguments& arguments) {
  Media media = openMedia(arguments.operands[0], arguments.has("partial"));
  if (media.photograph || !media.duration)
    throw Error(Error::Kind::Setting, shown(media.location) + " is not a recorded video.");
  if (arguments.has("tracks") && media.orientation != GST_VIDEO_ORIENTATION_IDENTITY) {
    throw Error(Error::Kind::Setting,
                "--tracks needs a video that is stored upright. Make one with 'spotter render IN "
                "OUT identity', and make the tracks from that.");
  }
  return media;
}

std::vector<Card> cardsOf(const Arguments& arguments, const Naming& naming) {
  const std::optional<std::string> path = arguments.value("cards");
  if (path && naming.names().empty()) {
    throw Error(Error::Kind::Setting,
                "--cards needs names. Give --gallery, or --tracks with a file that has them.");
  }
  return path ? readCards(*path, naming.names()) : std::vector<Card>{};
}

void hotspots(const Arguments& arguments) {
  const std::string finder = finderFor(arguments);
  const Media media = openVideo(arguments);
  const std::string title = arguments.value("title").value_or(fs::path(media.location).stem());
  const Naming naming(arguments);
  const std::vector<Card> cards = cardsOf(arguments, naming);

  const fs::path folder = arguments.operands[1];
  Encoding encoding = Encoding::from(arguments);
  encoding.codec = "h264";
  encoding.pixelFormat = "I420";
  encoding.soundCaps = "audio/mpeg,mpegversion=4";
  Site site(folder, encoding.force,
            {media.location, arguments.value("tracks").value_or(""),
             arguments.value("cards").value_or("")});
  Job job(media, folder / "video.mp4", encoding);
  const bool interlaced = GST_VIDEO_INFO_IS_INTERLACED(&media.info);
  job.write(makeChain(interlaced ? kProgressive : "identity").get(), {"Encoding"});

  const Tracks tracks = tracksOf(job.temporary(), finder, naming);
  site.write(title, cards, tracks.webVtt);
  job.commit();
  site.commit();
  inform(job.summary());
  report(tracks, naming.names());
  inform("Open " + shown(folder / "index.html") + ", or put the folder on a web server.");
}

}  // namespace

Subcommand hotspotsSubcommand() {
  const Options own{{"gallery", "FOLDER", "Name the people who have NAME.jpg or NAME/*.jpg there"},
                    {"cards", "FILE", "CSV with the columns name, title, text, picture and link"},
                    {"title", "TEXT", "The page's heading; by default IN's name"}};
  return {"hotspots",
          "IN FOLDER",
          "Make a web page on which a click on a face opens that person's card",
          "A card shows what --cards says of the person, and their appearances to jump to. FOLDER "
          "gets index.html, the video as browsers play it, and a few other files. It works from "
          "the disk and from a web server.\n\n"
          "Telling people apart is biometric processing, which you must be entitled to do.",
          own + finderOptions() + Options{kBitRateOption, kPartialOption, kForceOption},
          hotspots};
}

}  // namespace spot::command
