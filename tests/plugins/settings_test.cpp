// SPDX-License-Identifier: LGPL-2.1-or-later
// Settings apply whole or not at all, in every element.
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/harness.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;

constexpr Size kSize{320, 200};

struct Refusal {
  const char* factory;
  const char* before;  ///< In the launch line.
  std::pair<const char*, const char*> good;
  std::pair<const char*, const char*> bad;
};

std::string valueOf(const Harness& harness, const char* factory, const char* property) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(harness.element(factory)), property, &value);
  g_autofree char* text = g_strdup_value_contents(&value);
  return text;
}

TEST(Settings, ARefusedOneLeavesAllAsItWas) {
  const Scratch scratch;
  const std::string file =
      "location=" + quoted(scratch.write("tracks.txt", "1,1,9,9,50,50\n2,1,9,9,50,50\n"));
  const Refusal refusals[] = {
      {"spotbackground", "", {"objects", "true"}, {"exclude", "1,2,3"}},
      {"spotdetect", "", {"cascades", "eye"}, {"max-size", "10"}},
      {"spotdetect", "", {"min-size", "200"}, {"cascades", "no-such-cascade"}},
      {"spotdetect", "", {"n-threads", "1"}, {"exclude", "1,2,3"}},
      {"spottrack", "box=10,10,40,40", {"box", "99,99,40,40"}, {"engine", "linear-array"}},
      {"spottrack", "box=10,10,40,40", {"seed", "5"}, {"box", "1,2,3"}},
      {"spoteffect", "hold=0", {"effect", "light"}, {"spare-ids", "x"}},
      {"spotoverlay", "", {"labels", "car"}, {"picture", "no-such.png"}},
      {"spotclick", "", {"start-tracks", "true"}, {"ids", "x"}},
      {"spotexport", "", {"labels", "car"}, {"start-time", "noon"}},
      {"spotimport", file.c_str(), {"default-label", "car"}, {"location", "no-such.txt"}},
  };
  const OwnedFrame frame = staged(kSize, {{60, 50, 90, 90}});
  Scene scene;
  scene.size = kSize;
  scene.objects = {{.box = {200, 50, 60, 60}, .label = "cat"}};
  scene.coverage = searchedWhole(kSize);

  for (const Refusal& refusal : refusals) {
    SCOPED_TRACE(std::string(refusal.factory) + " " + refusal.bad.first);
    const auto afterASeek = [&](bool refuse) {
      std::string line = std::string(refusal.factory) + " " + refusal.before;
      line += refusal.factory == std::string("spottrack") ? " model=adaptive" : "";
      Harness harness(line, videoCaps(kSize));
      harness.push(toBuffer(frame), scene);
      harness.pull();
      if (refuse) {
        for (const auto& [property, value] : {refusal.good, refusal.bad})
          harness.set(refusal.factory, property, value);
        EXPECT_EQ(harness.push(toBuffer(frame), scene), GST_FLOW_ERROR);
        EXPECT_NE(harness.error(), "");
      }
      harness.seek(0s);
      EXPECT_EQ(harness.push(toBuffer(frame), scene), GST_FLOW_OK);
      const BufferPtr output = harness.pull();
      return std::tuple(readScene(output.get()), std::hash<std::string>()(textOf(output.get())),
                        valueOf(harness, refusal.factory, refusal.good.first),
                        valueOf(harness, refusal.factory, refusal.bad.first));
    };
    EXPECT_EQ(afterASeek(true), afterASeek(false));
  }
}

}  // namespace
}  // namespace spot::test
