// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints docs/elements.md from the plugin whose path it is given.
#include <gst/gst.h>

#include <algorithm>
#include <iostream>
#include <span>
#include <string>
#include <vector>

namespace {

std::string taken(gchar* text) {
  const g_autofree gchar* owned = text;
  return owned ? owned : "";
}

/// As a table cell.
std::string escaped(const char* text) {
  GString* cell = g_string_new(text);
  g_string_replace(cell, "|", "\\|", 0);
  g_string_replace(cell, "<", "&lt;", 0);
  return taken(g_string_free(cell, FALSE));
}

std::string number(double value) { return taken(g_strdup_printf("%.6g", value)); }

/// The values of a GEnumClass or a GFlagsClass.
std::string listed(const auto& choices) {
  std::string values;
  for (const auto& choice : std::span(choices.values, choices.n_values))
    values += (values.empty() ? "`" : "<br>`") + escaped(choice.value_nick) +
              "`: " + escaped(choice.value_name);
  return values;
}

std::string valuesOf(GParamSpec* spec) {
  const auto range = [](auto* ranged) {
    return std::to_string(ranged->minimum) + " to " + std::to_string(ranged->maximum);
  };
  if (G_IS_PARAM_SPEC_INT(spec))
    return range(G_PARAM_SPEC_INT(spec));
  if (G_IS_PARAM_SPEC_UINT(spec))
    return range(G_PARAM_SPEC_UINT(spec));
  if (G_IS_PARAM_SPEC_UINT64(spec))
    return range(G_PARAM_SPEC_UINT64(spec));
  if (G_IS_PARAM_SPEC_DOUBLE(spec))
    return number(G_PARAM_SPEC_DOUBLE(spec)->minimum) + " to " +
           number(G_PARAM_SPEC_DOUBLE(spec)->maximum);
  if (G_IS_PARAM_SPEC_BOOLEAN(spec))
    return "true, false";
  if (G_IS_PARAM_SPEC_ENUM(spec))
    return listed(*G_PARAM_SPEC_ENUM(spec)->enum_class);
  if (G_IS_PARAM_SPEC_FLAGS(spec))
    return listed(*G_PARAM_SPEC_FLAGS(spec)->flags_class) + "<br>Join several with `+`.";
  return G_IS_PARAM_SPEC_STRING(spec) ? "text" : g_type_name(spec->value_type);
}

std::string defaultOf(GParamSpec* spec) {
  if (!(spec->flags & G_PARAM_WRITABLE))
    return "read-only";
  const GValue* value = g_param_spec_get_default_value(spec);
  if (G_IS_PARAM_SPEC_FLAGS(spec)) {
    const GFlagsValue* flag =
        g_flags_get_first_value(G_PARAM_SPEC_FLAGS(spec)->flags_class, g_value_get_flags(value));
    return flag ? taken(g_strdup_printf("`%s`", flag->value_nick)) : "";
  }
  const std::string text = G_VALUE_HOLDS_DOUBLE(value)   ? number(g_value_get_double(value))
                           : G_VALUE_HOLDS_STRING(value) ? taken(g_value_dup_string(value))
                                                         : taken(gst_value_serialize(value));
  return text.empty() ? "" : "`" + text + "`";
}

void printProperties(GType type) {
  guint count = 0;
  g_autofree GParamSpec** list =
      g_object_class_list_properties(G_OBJECT_CLASS(g_type_class_ref(type)), &count);
  const std::span specs(list, count);
  std::ranges::sort(specs, {}, [](GParamSpec* spec) { return std::string(spec->name); });
  std::cout << "\n| property | values | default | meaning |\n|---|---|---|---|\n";
  for (GParamSpec* spec : specs) {
    if (spec->owner_type != type)
      continue;
    const char* mark = spec->flags & GST_PARAM_CONTROLLABLE    ? " (c)"
                       : spec->flags & GST_PARAM_MUTABLE_READY ? " (s)"
                                                               : "";
    std::cout << "| `" << spec->name << '`' << mark << " | " << valuesOf(spec) << " | "
              << defaultOf(spec) << " | " << escaped(g_param_spec_get_blurb(spec)) << " |\n";
  }
}

void printSignals(GType type) {
  guint count = 0;
  g_autofree guint* ids = g_signal_list_ids(type, &count);
  std::sort(ids, ids + count);
  for (const guint id : std::span(ids, count)) {
    GSignalQuery signal;
    g_signal_query(id, &signal);
    std::cout << "\nAction signal: `" << g_type_name(signal.return_type) << ' '
              << signal.signal_name << '(';
    for (guint i = 0; i < signal.n_params; ++i)
      std::cout << (i > 0 ? ", " : "") << g_type_name(signal.param_types[i]);
    std::cout << ")`\n";
  }
}

void printPads(GstElementFactory* factory, GstPadDirection direction) {
  for (const GList* item = gst_element_factory_get_static_pad_templates(factory); item;
       item = item->next) {
    auto* pad = static_cast<GstStaticPadTemplate*>(item->data);
    if (pad->direction != direction)
      continue;
    g_autoptr(GstCaps) caps = gst_static_pad_template_get_caps(pad);
    std::vector<std::string> types;
    types.reserve(gst_caps_get_size(caps));
    for (guint i = 0; i < gst_caps_get_size(caps); ++i)
      types.emplace_back(gst_structure_get_name(gst_caps_get_structure(caps, i)));
    types.erase(std::unique(types.begin(), types.end()), types.end());
    std::cout << (pad->direction == GST_PAD_SINK ? " Takes" : " Gives");
    for (const std::string& type : types)
      std::cout << (&type == types.data() ? " `" : " or `") << type << '`';
    std::cout << (types.empty() ? " anything." : ".");
  }
}

}  // namespace

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GstPlugin) plugin = argc == 2 ? gst_plugin_load_file(argv[1], nullptr) : nullptr;
  if (!plugin) {
    std::cerr << "Usage: element-reference PATH/libgstspotter.so\n";
    return 2;
  }
  std::cout << "# Elements\n\n"
               "Generated from the built plugin by `tools/element_reference.cpp`. A property may "
               "be set while\n"
               "playing unless it is marked (s); one marked (c) can also be animated with a "
               "`GstControlBinding`.\n"
               "Durations are in nanoseconds. [Video and metadata](metadata.md) lists the video "
               "formats.\n";

  GList* features =
      g_list_sort(gst_registry_get_feature_list_by_plugin(gst_registry_get(), "spotter"),
                  [](gconstpointer a, gconstpointer b) {
                    return g_strcmp0(GST_OBJECT_NAME(a), GST_OBJECT_NAME(b));
                  });
  for (const GList* item = features; item; item = item->next) {
    if (!GST_IS_ELEMENT_FACTORY(item->data))
      continue;
    GstElementFactory* factory = GST_ELEMENT_FACTORY(item->data);
    std::cout << "\n## " << GST_OBJECT_NAME(factory) << "\n\n"
              << gst_element_factory_get_metadata(factory, GST_ELEMENT_METADATA_DESCRIPTION) << '.';
    printPads(factory, GST_PAD_SINK);
    printPads(factory, GST_PAD_SRC);
    std::cout << '\n';
    printProperties(gst_element_factory_get_element_type(factory));
    printSignals(gst_element_factory_get_element_type(factory));
  }
  gst_plugin_feature_list_free(features);
}
