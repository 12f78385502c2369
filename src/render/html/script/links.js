// Brings what a link names into view, whatever hides it.

import { all, covered } from "./cards.js";
import { showAll } from "./filters.js";
import { settle } from "./folds.js";

async function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) await showAll();
  const folds = [
    target.closest(".more"),
    target.closest("article")?.querySelector(":scope > .body"),
    target.closest(".member")?.querySelector(".body"),
  ];
  for (const fold of folds) if (fold) settle(fold, true);
  if (target.matches(".member")) target.querySelector("a")?.focus({ preventScroll: true });
  // Lines that come into view are laid out in the next frame, which may move the target.
  for (let frames = 0; frames < 3; frames++) {
    target.scrollIntoView();
    await new Promise(requestAnimationFrame);
  }
}

function measureControls() {
  document.documentElement.style.setProperty("--covered", `${covered()}px`);
}

const resizes = new ResizeObserver(measureControls);
for (const bar of all("search, .find")) resizes.observe(bar);

addEventListener("hashchange", followLink);
addEventListener("click", ({ target }) => {
  // A link to where the URL already points changes no hash.
  if (target instanceof Element && target.closest("a")?.hash === location.hash) followLink();
});

measureControls();
followLink();
