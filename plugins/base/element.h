// SPDX-License-Identifier: LGPL-2.1-or-later
// The C++ state behind each GObject element, and the one place where exceptions stop.
#pragma once

#include <gst/gst.h>

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

/// Log statements in an element's members go to its own category.
#undef GST_CAT_DEFAULT
#define GST_CAT_DEFAULT category()

namespace spot::plugin {

/// The GObject instance struct is its parent type's. This hangs on it as qdata, from init to
/// finalize.
class Element {
 public:
  explicit Element(GstElement* owner);
  virtual ~Element() = default;
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  /// The state of one of our GObjects.
  template <typename Self>
  static Self& of(gpointer object) {
    return static_cast<Self&>(*static_cast<Element*>(g_object_get_qdata(G_OBJECT(object), key())));
  }
  /// Gives `state` to its owner, which deletes it when it is finalized.
  static void attach(Element* state);
  /// For all elements of `type`, from their constructors on.
  static void setCategory(GType type, GstDebugCategory* category);

  GstElement* owner() const { return owner_; }
  /// The element's own debug category, for GST_CAT_DEFAULT.
  GstDebugCategory* category() const { return category_; }

  /// Runs `work` for a C callback. An exception becomes a bus error, and gives false.
  template <typename Work>
  bool guard(Work&& work) noexcept {
    try {
      std::forward<Work>(work)();
      return true;
    } catch (...) {
      postCurrentException();
      return false;
    }
  }

  /// Posts an element message, and takes `structure`.
  void post(GstStructure* structure) const;
  void warn(const std::string& text) const;

  /// While one lives, properties that are set wait, so that they take effect together.
  class Batch {
   public:
    explicit Batch(Element& element) : element_(element) { ++element_.batches_; }
    ~Batch() { --element_.batches_; }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

   private:
    Element& element_;
  };

  /// Called after a property was set, or put back because it was refused. On any thread.
  virtual void propertyChanged(const char* /*name*/) {}

 protected:
  /// Hands settings that changed, or any if `always`, to the streaming side.
  virtual void applySettings(bool /*always*/) {}
  bool inBatch() const { return batches_ > 0; }

 private:
  static GQuark key();
  void postCurrentException() const noexcept;

  GstElement* owner_;
  GstDebugCategory* category_;
  std::atomic<int> batches_ = 0;
};

/// An element with properties, kept in a `Values` struct whose initial values are their defaults.
/// The application writes one copy under a lock, and the streaming thread reads its own.
template <typename Values, typename Base>
class Configured : public Base {
 public:
  using Settings = Values;
  using Base::Base;

  /// What the properties say now. For any thread.
  Settings requestedSettings() const {
    const std::lock_guard lock(mutex_);
    return requested_;
  }

  /// `name` must be a static string.
  template <typename Change>
  void changeSettings(const char* name, Change&& change) {
    const std::lock_guard lock(mutex_);
    std::forward<Change>(change)(requested_);
    changed_.insert(name);
  }

 protected:
  using Names = std::set<std::string_view>;

  /// The settings in force. For the streaming thread.
  const Settings& settings() const { return current_; }

  /// Puts `next` into force: when the element starts, and between frames after the properties
  /// `changed` were set. This is where text is parsed and files are read, so that a fault becomes a
  /// bus error. It must do all that can throw before it changes anything.
  virtual void configure(const Settings& /*next*/, const Names& /*changed*/) {}

  /// Settings apply whole or not at all. Those refused in mid-stream are put back, so that the
  /// properties say what is in force.
  void applySettings(bool always) final {
    std::unique_lock lock(mutex_);
    if (!always && (changed_.empty() || this->inBatch()))
      return;
    Settings next = requested_;
    const Names changed = std::exchange(changed_, {});
    lock.unlock();
    try {
      configure(next, changed);
    } catch (...) {
      refuse(changed, !always);
      throw;
    }
    current_ = std::move(next);
  }

 private:
  /// After configure() has thrown. Unless they are put back, `names` stay marked as changed.
  void refuse(const Names& names, bool putBack) {
    std::unique_lock lock(mutex_);
    // What has been set meanwhile may be the remedy, so then all of it is tried again.
    if (!putBack || !changed_.empty()) {
      changed_.insert(names.begin(), names.end());
      return;
    }
    requested_ = current_;
    lock.unlock();
    for (const std::string_view name : names)
      this->propertyChanged(name.data());
  }

  mutable std::mutex mutex_;  // Guards the next two. No other lock is taken under it.
  Settings requested_;
  Names changed_;
  Settings current_;
};

}  // namespace spot::plugin
