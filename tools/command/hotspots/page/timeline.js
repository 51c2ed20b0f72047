// SPDX-License-Identifier: LGPL-2.1-or-later
// Who is where, and when.
"use strict";

/** Resolves when `element` has loaded `source`. */
function load(element, source) {
  return new Promise((onload, onerror) => Object.assign(element, { onload, onerror, src: source }));
}

/** A page opened from the disk may load scripts but no tracks, so tracks.js holds a copy. */
async function loadCues(element) {
  let source = "tracks.vtt";
  if (location.protocol === "file:") {
    await load(document.head.appendChild(document.createElement("script")), "tracks.js");
    source = URL.createObjectURL(new Blob([TRACKS], { type: "text/vtt" }));
  }
  element.track.mode = "hidden";  // A disabled track is not even loaded.
  await load(element, source);
  return [...element.track.cues];
}

/** The same for all the tracks of one person. */
function personKey({ name, person, id, label }, index) {
  if (name)
    return `name ${name}`;
  if (person)
    return `person ${person}`;
  return id ? `track ${id}` : `${label} ${index}`;
}

/**
 * A view is one object during one cue, with its box in shares of the picture. A person has
 * appearances, each with a start, an end and its best view.
 */
class Timeline {
  #cues;
  #people = new Map();

  constructor(cues) {
    // A gap below this does not end an appearance, so that even a long film gives a short list.
    const gap = Math.max(2, (cues.at(-1)?.endTime ?? 0) / 100);
    this.#cues = cues.map(({ startTime: start, endTime: end, text }) => {
      const { width, height, objects } = JSON.parse(text);
      const views = objects.map((object, index) => ({
        object,
        person: this.#personOf(object, index),
        time: (start + end) / 2,
        box: { x: object.x / width, y: object.y / height,
               width: object.width / width, height: object.height / height },
        // A detector is surest of a sharp face that looks at the camera.
        score: object.width * object.confidence ** 8,
      }));
      views.forEach((view) => Timeline.#add(view, start, end, gap));
      return { start, end, views };
    });
  }

  /** Those seen longest come first. */
  get people() {
    return [...this.#people.values()].sort((a, b) => b.seconds - a.seconds);
  }

  viewsAt(time) {
    let [low, high] = [0, this.#cues.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#cues[middle].start <= time)
        low = middle + 1;
      else
        high = middle;
    }
    const cue = this.#cues[low - 1];
    return cue && time <= cue.end ? cue.views : [];
  }

  #personOf(object, index) {
    const key = personKey(object, index);
    if (!this.#people.has(key))
      this.#people.set(key, { name: object.name, label: object.label, seconds: 0, appearances: [] });
    return this.#people.get(key);
  }

  static #add(view, start, end, gap) {
    const { person } = view;
    if (!(start - person.appearances.at(-1)?.end < gap))
      person.appearances.push({ start });
    const appearance = person.appearances.at(-1);
    appearance.end = end;
    person.seconds += end - start;
    for (const holder of [person, appearance]) {
      if (!(holder.best?.score >= view.score))
        holder.best = view;
    }
  }
}
