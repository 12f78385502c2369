// The theme and the layout, which every report that this browser opens from one site shares.

const { dataset } = document.documentElement;
const layoutButton = document.querySelector("button[name=layout]");

/**
 * @param {"theme" | "layout"} name
 * @param {string} [choice] what the reader has just chosen; without it, what was stored
 */
function apply(name, choice) {
  if (choice) dataset[name] = choice;
  try {
    if (choice) localStorage.setItem(`plandiff:${name}`, choice);
    else dataset[name] = localStorage.getItem(`plandiff:${name}`) ?? "";
  } catch {
    // A sandboxed frame has no storage, and the choice lasts until a reload.
  }
  layoutButton?.setAttribute("aria-pressed", String(dataset.layout !== "unified"));
}

apply("theme");
apply("layout");

document.querySelector("button[name=theme]")?.addEventListener("click", () => {
  const ofSystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  apply("theme", (dataset.theme || ofSystem) === "dark" ? "light" : "dark");
});
layoutButton?.addEventListener("click", () => {
  apply("layout", dataset.layout === "unified" ? "split" : "unified");
});
