// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints every accuracy figure for a folder of footage, and skips what is absent. It drives the
// plugin only through launch lines, so it can compare two builds. The folder has:
//
//   faces/*/       video.mp4, and faces.jsonl as spotexport writes it
//   stills/        000.jpg and so on, and faces.jsonl; each is held for 13 frames, the last scored
//   single/*/      video.mp4, and groundtruth.txt: x,y,width,height, or nan while out of view
//   multi/*/       video.mp4 (not for PETS09-S2L1), and MOTChallenge's gt.txt and any det.txt
//   background/*/  video.mp4, CDnet's masks in groundtruth.mkv, and any temporalROI.txt
//   vehicles/      video.mp4
#include <array>
#include <cstdio>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "accuracy/runs.h"
#include "base/words.h"
#include "support/files.h"
#include "support/footage.h"
#include "support/pipeline.h"
#include "support/program.h"

namespace spot::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(Usage: accuracy-report [OPTION...] FOLDER
  --only SECTION,...    faces, redaction, stills, single, multi, background or vehicles
  --plugin FOLDER       measure the libgstspotter.so in this folder, not this build's
  --spotter PROPERTIES  for spotter, as in a launch line
  --track PROPERTIES    for spottrack where it runs without spotter
  --effect PROPERTIES   for spoteffect
  --seeds N             give the mean of N seeds in single and multi
  --misses              list the faces that redaction leaves in view
  --score FILE          run nothing: score these JSON Lines, with FOLDER as one clip's)";

struct Options {
  fs::path folder;
  std::string only;
  std::string plugin;
  std::string spotter;
  std::string track;
  std::string effect;
  std::string score;
  int seeds = 1;
  bool misses = false;

  std::string finding(const std::string& what) const {
    return " ! spotter find=" + what + " " + spotter;
  }
  std::string hiding() const { return finding("faces") + " ! spoteffect " + effect; }
};

using Figures = std::vector<double>;

/// Rows of figures. The heading waits for the first row, so a section with no footage is silent.
class Table {
 public:
  Table(const char* title, std::vector<const char*> columns)
      : title_(title), columns_(std::move(columns)), sums_(columns_.size()) {}

  void add(const std::string& name, const Figures& figures) {
    if (rows_++ == 0) {
      std::printf("\n%-40s", title_);
      for (const char* column : columns_)
        std::printf(" %10s", column);
      std::printf("\n");
    }
    std::ranges::transform(sums_, figures, sums_.begin(), std::plus());
    print(name, figures, 1);
  }

  void addMean() const {
    if (rows_ > 1)
      print("mean", sums_, rows_);
  }

 private:
  static void print(const std::string& name, const Figures& sums, int count) {
    std::printf("  %-38s", name.c_str());
    for (const double sum : sums)
      std::printf(" %10.3f", sum / count);
    std::printf("\n");
    std::fflush(stdout);
  }

  const char* title_;
  std::vector<const char*> columns_;
  Figures sums_;
  int rows_ = 0;
};

Figures meanOfSeeds(const Options& options,
                    const std::function<Figures(const std::string& seed)>& measure) {
  Figures mean;
  for (int seed = 0; seed < options.seeds; ++seed) {
    const Figures figures = measure("seed=" + std::to_string(seed));
    mean.resize(figures.size());
    for (size_t i = 0; i < figures.size(); ++i)
      mean[i] += figures[i] / options.seeds;
  }
  return mean;
}

/// The folders in `parent` that hold `file`.
std::set<fs::path> clipsWith(const fs::path& parent, const char* file) {
  std::set<fs::path> clips;
  if (is_directory(parent)) {
    for (const auto& entry : fs::directory_iterator(parent)) {
      if (exists(entry.path() / file))
        clips.insert(entry.path());
    }
  }
  return clips;
}

std::string videoOf(const fs::path& clip) {
  const fs::path video = clip / "video.mp4";
  const bool isSample = !exists(video) && clip.filename() == "PETS09-S2L1";
  return decoded(isSample ? samplePath("vtest.avi") : video.string());
}

void printMisses(const RedactionScore& score) {
  for (const auto& [frame, face, hidden] : score.misses()) {
    std::printf("    frame %d: %g,%g,%g,%g is %.0f %% hidden\n", frame, face.x, face.y, face.width,
                face.height, 100 * hidden);
  }
}

void reportFaces(const Options& options) {
  Table table("faces", {"recall", "precision"});
  for (const fs::path& clip : clipsWith(options.folder / "faces", "faces.jsonl")) {
    const FaceScore score = scoreFaces(readJsonLines(clip / "faces.jsonl"),
                                       objectsOf(videoOf(clip) + options.finding("faces")));
    table.add(clip.filename(), {score.recall, score.precision});
  }
  table.addMean();
}

void reportRedaction(const Options& options) {
  Table table("redaction", {"covered", "area", "picture"});
  for (const fs::path& clip : clipsWith(options.folder / "faces", "faces.jsonl")) {
    const RedactionScore score =
        measureRedaction(videoOf(clip) + options.hiding(), readJsonLines(clip / "faces.jsonl"));
    table.add(clip.filename(), {score.covered(), score.area(), score.picture()});
    if (options.misses)
      printMisses(score);
  }
  table.addMean();
}

/// Each picture is a stream of its own, so that none helps or hinders the next.
void reportStills(const Options& options) {
  const fs::path folder = options.folder / "stills";
  if (!exists(folder / "faces.jsonl"))
    return;
  constexpr int kLast = kHeldFrames - 1;
  const Annotations labels = readJsonLines(folder / "faces.jsonl");
  Annotations found;
  RedactionScore redaction;
  for (const auto& entry : labels) {
    const int number = entry.first;
    g_autofree char* name = g_strdup_printf("%03d.jpg", number);
    const std::string source = heldPicture(folder / name);
    found[number] = onFrame(objectsOf(source + options.finding("faces")), kLast);
    forEachHiddenArea(source + options.hiding(), {{kLast, {}}},
                      [&](int, LumaPlane hidden) { redaction.add(number, hidden, entry.second); });
  }
  const FaceScore faces = scoreFaces(labels, found);
  Table("stills", {"recall", "precision", "covered", "area", "picture"})
      .add(std::to_string(labels.size()) + " pictures",
           {faces.recall, faces.precision, redaction.covered(), redaction.area(),
            redaction.picture()});
  if (options.misses)
    printMisses(redaction);
}

void reportSingle(const Options& options) {
  Table table("single", {"AUC", "precision"});
  for (const fs::path& clip : clipsWith(options.folder / "single", "groundtruth.txt")) {
    const Annotations truth = readTargetBoxes(clip / "groundtruth.txt");
    table.add(clip.filename(), meanOfSeeds(options, [&](const std::string& seed) {
                const TargetScore score = scoreTarget(
                    truth, followTarget(videoOf(clip), truth, seed + " " + options.track));
                return Figures{score.auc, score.precision};
              }));
  }
  table.addMean();
}

Annotations scoredTracks(const fs::path& clip) {
  return filtered(readMot(clip / "gt.txt"),
                  [](int, const Annotation& row) { return row.confidence != 0; });
}

Table motTable() { return {"multi", {"MOTA", "IDF1", "recall", "precision", "switches"}}; }

Figures motFigures(const Annotations& truth, const Annotations& found) {
  const MotScore score = scoreMot(truth, found);
  return {score.mota, score.idf1, score.recall, score.precision, score.switches};
}

void reportMulti(const Options& options) {
  Table table = motTable();
  for (const fs::path& clip : clipsWith(options.folder / "multi", "gt.txt")) {
    const Annotations truth = scoredTracks(clip);
    const auto add = [&](const char* job, const auto& run) {
      table.add(clip.filename().string() + ", " + job,
                meanOfSeeds(options,
                            [&](const std::string& seed) { return motFigures(truth, run(seed)); }));
    };
    const auto given = [&](int every) {
      return [&, every](const std::string& seed) {
        return trackDetections(videoOf(clip), readMot(clip / "det.txt"), every,
                               seed + " " + options.track);
      };
    };
    if (exists(clip / "det.txt")) {
      add("det.txt", given(1));
      add("every 5th frame", given(5));
    }
    add("find=people", [&](const std::string& seed) {
      return objectsOf(videoOf(clip) + options.finding("people track::" + seed));
    });
  }
}

/// CDnet's own temporalROI.txt, where there is one, names the first frame to score, from 1.
int firstScoredFrame(const fs::path& clip) {
  constexpr int kHighwaysFirst = 470;
  if (exists(clip / "temporalROI.txt"))
    return std::stoi(readFile(clip / "temporalROI.txt")) - 1;
  return clip.filename() == "highway" ? kHighwaysFirst - 1 : 0;
}

void reportBackground(const Options& options) {
  Table table("background", {"F-measure", "recall", "precision"});
  for (const fs::path& clip : clipsWith(options.folder / "background", "groundtruth.mkv")) {
    const ForegroundScore score =
        measureForeground(videoOf(clip), clip / "groundtruth.mkv", firstScoredFrame(clip));
    table.add(clip.filename(), {score.fMeasure(), score.recall(), score.precision()});
  }
  table.addMean();
}

/// Builds differ in what they can find.
bool canFind(const char* what) {
  const Pipeline pipeline("spotter name=spotter ! fakesink");
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_init(
      &value,
      g_object_class_find_property(G_OBJECT_GET_CLASS(pipeline["spotter"]), "find")->value_type);
  return gst_value_deserialize(&value, what);
}

void reportVehicles(const Options& options) {
  const fs::path clip = options.folder / "vehicles";
  if (!exists(clip / "video.mp4"))
    return;
  std::printf("\n%-40s ids by label\n", "vehicles");
  for (const char* what : {"vehicles", "motion", "people", "faces"}) {
    if (!canFind(what))
      continue;
    std::map<std::string, std::set<int>> ids;
    for (const auto& [frame, objects] : objectsOf(videoOf(clip) + options.finding(what))) {
      for (const Annotation& object : objects)
        ids[object.label].insert(object.id);
    }
    std::printf("  find=%-33s", what);
    for (const auto& [label, ofLabel] : ids)
      std::printf(" %zu %s", ofLabel.size(), label.c_str());
    std::puts(ids.empty() ? " none" : "");
  }
}

/// Lets another program's output be judged by the same measures.
void reportFile(const fs::path& clip, const fs::path& file) {
  const Annotations found = readJsonLines(file);
  if (exists(clip / "gt.txt")) {
    motTable().add(file.filename(), motFigures(scoredTracks(clip), found));
  } else {
    const FaceScore score = scoreFaces(readJsonLines(clip / "faces.jsonl"), found);
    Table("faces", {"recall", "precision"}).add(file.filename(), {score.recall, score.precision});
  }
}

struct Section {
  std::string_view name;
  void (*report)(const Options&);
};

constexpr std::array<Section, 7> kSections{{{"faces", reportFaces},
                                            {"redaction", reportRedaction},
                                            {"stills", reportStills},
                                            {"single", reportSingle},
                                            {"multi", reportMulti},
                                            {"background", reportBackground},
                                            {"vehicles", reportVehicles}}};

std::vector<Section> sectionsNamed(std::string_view names) {
  if (names.empty())
    return {kSections.begin(), kSections.end()};
  std::vector<Section> sections;
  for (std::string_view name; !(name = takePiece(names, ",")).empty();) {
    const auto section = std::ranges::find(kSections, name, &Section::name);
    if (section == kSections.end())
      throw std::runtime_error("There is no section " + std::string(name) + ".\n" + kUsage);
    sections.push_back(*section);
  }
  return sections;
}

Options parse(const Arguments& arguments) {
  Options options;
  std::string seeds = "1";
  const std::map<std::string, std::string*> texts{
      {"--only", &options.only},   {"--plugin", &options.plugin}, {"--spotter", &options.spotter},
      {"--track", &options.track}, {"--effect", &options.effect}, {"--seeds", &seeds},
      {"--score", &options.score}};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (texts.contains(word) && i + 1 < arguments.size())
      *texts.at(word) = arguments[++i];
    else if (word == "--misses")
      options.misses = true;
    else if (!word.starts_with('-') && options.folder.empty())
      options.folder = word;
    else
      throw std::runtime_error(kUsage);
  }
  options.seeds = std::atoi(seeds.c_str());
  if (options.folder.empty() || options.seeds < 1)
    throw std::runtime_error(kUsage);
  if (!is_directory(options.folder))
    throw std::runtime_error(options.folder.string() + " is not a folder.");
  return options;
}

/// Starts GStreamer with the plugin in `folder`, or with this build's, and returns its file.
std::string loadPlugin(const std::string& folder) {
  if (!folder.empty()) {
    // The first gst_init() decides, and the tests' registry must not learn of another build.
    g_setenv("GST_PLUGIN_PATH", fs::absolute(folder).c_str(), TRUE);
    g_setenv("GST_REGISTRY", buildPath("other-registry.bin").c_str(), TRUE);
    gst_init(nullptr, nullptr);
  }
  initGStreamer();
  const fs::path wanted = folder.empty() ? buildPath("plugins") : folder;
  const ObjectPtr<GstPlugin> plugin(gst_plugin_load_by_name("spotter"));
  const fs::path file = plugin ? gst_plugin_get_filename(plugin.get()) : "";
  if (std::error_code unlike; !equivalent(file.parent_path(), wanted, unlike))
    throw std::runtime_error("There is no libgstspotter.so that loads in " + wanted.string());
  return file;
}

}  // namespace

void runProgram(const Arguments& arguments) {
  const Options options = parse(arguments);
  if (!options.score.empty())
    return reportFile(options.folder, options.score);
  const std::vector<Section> sections = sectionsNamed(options.only);
  std::puts(loadPlugin(options.plugin).c_str());
  for (const Section& section : sections)
    section.report(options);
}

}  // namespace spot::test
