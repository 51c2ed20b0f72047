// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/error.h"
#include "base/words.h"
#include "command/console.h"
#include "command/finder.h"
#include "command/job.h"
#include "command/properties.h"
#include "command/subcommands.h"
#include "image/frame.h"

namespace spot::command {
namespace {

/// Empty without --size.
Size sizeOf(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("size");
  if (!text)
    return {};
  g_auto(GStrv) sides = g_strsplit_set(text->c_str(), "xX", -1);
  const auto side = [&](int index) {
    guint64 pixels = 0;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[index], 10, 2, kLongestSide, &pixels, nullptr) ||
        pixels % 2 != 0) {
      throw Error(Error::Kind::Setting,
                  "--size cannot be " + spot::quoted(*text) +
                      ". Give an even width and height of up to 16384, as in 1080x1920.");
    }
    return int(pixels);
  };
  return {side(0), side(1)};
}

void checkArguments(const Arguments& arguments) {
  for (const std::string& setting : arguments.rest) {
    if (setting.starts_with("pass=") || setting.starts_with("plan=") ||
        setting.starts_with("look-ahead="))
      throw Error(Error::Kind::Setting,
                  "reframe plans whole shots in two passes of its own. Leave out " +
                      spot::quoted(setting) + ".");
  }
  if (arguments.has("follow") &&
      (choosesFinder(arguments) || arguments.has("gallery") || arguments.has("plan")))
    throw Error(Error::Kind::Setting,
                "With --follow nothing is planned. Leave out --find, --detector, --tracks, "
                "--gallery and --plan.");
  requireDistinct({arguments.operands[1], arguments.value("plan")});
}

/// The spotframe of this chain, and of the next, is called "frame".
ElementPtr makeFirstPass(const Arguments& arguments, Size size) {
  const std::optional<std::string> gallery = arguments.value("gallery");
  ElementPtr chain = makeChain(finderFor(arguments) +
                               (gallery ? " ! spotidentify gallery=" + launchValue(*gallery) : "") +
                               " ! spotframe name=frame pass=first");
  GstElement* frame = childOf(chain.get(), "frame");
  if (!size.empty())
    setProperty(frame, "aspect", std::to_string(size.width) + "/" + std::to_string(size.height));
  setProperties(frame, arguments.rest);
  return chain;
}

ElementPtr makeSecondPass(GstElement* first, Size size) {
  std::string line = "spotframe name=frame pass=second";
  if (!size.empty()) {
    line += std::string(" ! ") + kTurnUpright +
            " ! videoscale method=catrom add-borders=false ! capsfilter " +
            "caps=video/x-raw,pixel-aspect-ratio=1/1,width=" + std::to_string(size.width) +
            ",height=" + std::to_string(size.height);
  }
  ElementPtr chain = makeChain(line);
  for (const char* name : {"aspect", "zoom"})
    g_object_bind_property(childOf(first, "frame"), name, childOf(chain.get(), "frame"), name,
                           G_BINDING_SYNC_CREATE);
  return chain;
}

void reframe(const Arguments& arguments) {
  checkArguments(arguments);
  const Size size = sizeOf(arguments);
  const ElementPtr first = makeFirstPass(arguments, size);
  const ElementPtr second = makeSecondPass(first.get(), size);

  const Media media = openMedia(arguments.operands[0], arguments.has("partial"));
  if (!media.isFile && !media.duration)
    throw Error(Error::Kind::Setting,
                "A live input cannot be read twice. Use: spotter render IN OUT spotframe");
  const std::optional<std::string> followed = arguments.value("follow");
  const std::optional<std::string> kept = arguments.value("plan");
  Encoding encoding = Encoding::from(arguments);
  encoding.otherInputs = arguments.values(followed ? "follow" : "tracks");
  Job job(media, arguments.operands[1], encoding);

  const auto follow = [&](const std::string& plan) {
    setProperty(childOf(second.get(), "frame"), "plan", plan);
    job.run(second.get(), {"Reframing"});
  };
  if (followed) {
    follow(*followed);
  } else {
    OutputFile plan = kept ? OutputFile(*kept, encoding.force, encoding.inputsWith(media.location))
                           : OutputFile::scratch();
    setProperty(childOf(first.get(), "frame"), "plan", plan.temporary());
    analyse(media, first.get(), {"Planning"});
    follow(plan.temporary());
    if (kept)
      plan.commit();
  }
  inform(job.summary());
}

}  // namespace

Subcommand reframeSubcommand() {
  const Options own{{"size", "WxH", "Scale to this size, which also gives the aspect"},
                    {"gallery", "FOLDER", "Photographs of the people that names= can choose"},
                    {"plan", "FILE", "Also write each frame's window, as JSON Lines"},
                    {"follow", "FILE", "Take the windows from such a file, and plan none"}};
  return {
      "reframe",
      "IN OUT [PROPERTY=VALUE...]",
      "Crop a video to 9:16 or another aspect, and keep the subject in it",
      "It reads IN twice, and so plans each shot as a whole. The properties are spotframe's, as "
      "in aspect=1/1, zoom=1.5 or names=Ann. An OUT of - is a window.",
      own + finderOptions() + encodingOptions(),
      reframe};
}

}  // namespace spot::command
