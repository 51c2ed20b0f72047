// SPDX-License-Identifier: LGPL-2.1-or-later
// Joins the parts of the page.
"use strict";

function $(selector, parent = document) {
  return parent.querySelector(selector);
}

function fromTemplate(selector) {
  return document.importNode($(selector).content.firstElementChild, true);
}

function showFault(text) {
  Object.assign($("#fault"), { textContent: text, hidden: false });
}

function showPeople(timeline, controls) {
  const video = $("video");
  const panel = new Panel(PROGRAMME.cards, timeline.people, choose);
  const spots = new Spots((person) => panel.titleOf(person), ({ person, object }, spot) => {
    choose(person, spot);
    const detail = { ...object, time: video.currentTime };
    $("#stage").dispatchEvent(new CustomEvent("hotspot", { bubbles: true, detail }));
  });
  let chosen = null;
  let opener = null;

  function follow() {
    const views = timeline.viewsAt(video.currentTime);
    spots.show(views, chosen);
    panel.follow(video.currentTime, views);
  }

  function choose(person, button) {
    [chosen, opener] = [person, button];
    panel.open(person);
    controls.mark(person.appearances);
    follow();
  }

  $("#close").onclick = () => {
    if (!chosen)
      return;
    chosen = null;
    panel.close();
    controls.mark([]);
    follow();
    (opener.isConnected ? opener : $("#stage")).focus({ preventScroll: true });
  };
  $("track").oncuechange = video.onseeked = video.ontimeupdate = follow;
  follow();
}

async function start() {
  const video = $("video");
  document.title = $("h1").textContent = PROGRAMME.title;
  video.onerror = () => showFault("The video cannot be played: video.mp4 did not load.");
  if (video.error)
    video.onerror();
  const controls = new Controls();
  try {
    showPeople(new Timeline(await loadCues($("track"))), controls);
  } catch (error) {
    showFault("Faces cannot be selected: their tracks did not load.");
    console.error(error);
  }
  $("#player").setAttribute("aria-busy", false);
}

start();
