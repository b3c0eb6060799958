// Completions and keys. The pages work without them. Text from the server is only ever set as text.

const form = document.querySelector("#search");
const box = form.elements.q;
const list = document.querySelector("#completions");
const outline = document.querySelector(".outline");
const narrow = matchMedia("(max-width: 56rem)");
const TYPING_PAUSE_MS = 80;

let timer, asking;

function offer(completions) {
  clearTimeout(timer);
  asking?.abort();
  list.replaceChildren(...completions.map((text, number) =>
    Object.assign(document.createElement("li"),
      { id: `completion-${number}`, role: "option", dir: "auto", textContent: text })));
  list.hidden = !completions.length;
  box.ariaExpanded = !list.hidden;
  box.removeAttribute("aria-activedescendant");
}

async function complete() {
  asking?.abort();
  asking = new AbortController();
  try {
    const response = await fetch(`/api/complete?${new URLSearchParams({ q: box.value })}`, { signal: asking.signal });
    offer(response.ok ? (await response.json()).completions : []);
  } catch {
    // Overtaken by later typing, or the server has gone: searching will say so.
  }
}

function choose(step) {
  const options = [...list.children];
  const current = options.findIndex(option => option.ariaSelected === "true");
  const chosen = options.at(current < 0 ? Math.min(step, 0) : (current + step) % options.length);
  for (const option of options) option.ariaSelected = option === chosen;
  box.setAttribute("aria-activedescendant", chosen.id);
  box.value = chosen.textContent;
}

// To the next or previous hit or match: from the one in focus, or else from the top of the window.
function move(step) {
  const stops = [...document.querySelectorAll(".step, .text mark")];
  const from = document.activeElement;
  const top = from.id === "hit" ? from.getBoundingClientRect().top : 0;
  const ahead = stops.filter(stop => stop.getBoundingClientRect().top < top).length;
  const stop = stops[stops.includes(from) ? stops.indexOf(from) + step : ahead + Math.min(step, 0)];
  if (stop?.matches("mark")) stop.tabIndex = -1;
  stop?.focus();
}

box.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(complete, TYPING_PAUSE_MS);
});
box.addEventListener("blur", () => offer([]));
box.addEventListener("keydown", event => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step ? !list.hidden : event.key === "Escape")) return;
  event.preventDefault();
  if (step) choose(step);
  else if (list.hidden) box.blur();
  else offer([]);
});
list.addEventListener("mousedown", event => event.preventDefault());  // the box keeps the focus
list.addEventListener("click", ({ target }) => {
  if (target === list) return;
  box.value = target.textContent;
  form.requestSubmit();
});

form.addEventListener("change", ({ target }) => {
  if (target === box || !box.value.trim()) return;
  sessionStorage.switched = target.name;
  form.requestSubmit();
});
// The switch that reloaded the page gets the focus back.
form.elements[sessionStorage.switched]?.focus();
delete sessionStorage.switched;

// Keeps the URL short.
form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, [type=search]")) return;
  const action = { "/": () => { box.focus(); box.select(); }, j: () => move(1), k: () => move(-1) }[event.key];
  if (action) event.preventDefault();
  action?.();
});

if (outline) {
  const sections = outline.querySelector("nav");
  const current = sections.querySelector("[aria-current]");
  const reveal = () => { sections.scrollTop = (current?.offsetTop ?? 0) - sections.clientHeight / 3; };
  const fold = () => { outline.open = !narrow.matches; };
  outline.addEventListener("toggle", reveal);
  sections.addEventListener("click", fold);
  narrow.addEventListener("change", fold);
  fold();
  reveal();
}
