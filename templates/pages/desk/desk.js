// Copying a draft, flavour as it is typed, forms that are sent once, and secrets that Back does not show again.
"use strict";

const rewritten = new WeakMap();

// Flavour waits here until the server has it, which may be after a restart.
const unsaved = (draft) => `flavour ${draft.dataset.writer} ${draft.dataset.name}`;

// The server writes the draft, so that what is copied is exactly what its template makes of the flavour.
// One request at a time, so that older words are never kept over newer.
function rewrite(draft) {
  const {draft: id, name, csrf, stamp, writer} = draft.dataset;
  const flavour = draft.querySelector("[data-flavour]").value;
  sessionStorage.setItem(unsaved(draft), flavour);
  const attempt = Promise.resolve(rewritten.get(draft)).then(async () => {
    if (rewritten.get(draft) !== attempt) return true;
    const reply = await fetch(writer, {method: "POST", body: new URLSearchParams({draft: id, name, csrf, stamp, flavour})});
    const {kept, text, preview} = await reply.json();
    if (kept && rewritten.get(draft) === attempt) sessionStorage.removeItem(unsaved(draft));
    if (!reply.ok) return false;
    draft.querySelector(".source").value = text;
    draft.querySelector(".preview").innerHTML = preview;
    return true;
  }).catch(() => false);
  rewritten.set(draft, attempt);
}

async function copy(draft) {
  const status = draft.querySelector("[role=status]"), source = draft.querySelector(".source");
  const say = (words, look) => Object.assign(status, {textContent: words, className: `banner ${look}`});
  if (await rewritten.get(draft) === false) {
    return say("Nothing was copied: this draft is out of date. Reload the page; your flavour is kept.", "warn");
  }
  try {
    await navigator.clipboard.writeText(source.value);
    say(`✓ Copied. ${draft.dataset.next}`, "good");
  } catch {
    source.closest("details").open = true;
    source.select();
    say("The browser would not copy it. The text is selected below: press Ctrl+C.", "warn");
  }
}

function restoreFlavour() {
  for (const box of document.querySelectorAll("[data-flavour]")) {
    const draft = box.closest(".draft");
    const waiting = sessionStorage.getItem(unsaved(draft));
    if (waiting !== null) {
      box.value = waiting;
      box.closest("details").open = true;
      rewrite(draft);
    }
  }
}

// A button loads the page anew. What was typed into its other forms is carried over, once.
const UNSENT = "unsent texts";

function typedTexts() {
  const placeOf = (box) => [box.form.getAttribute("action"), box.closest("[id]").id, box.name].join(" ");
  return [...document.querySelectorAll("form textarea[name]")].map((box) => [placeOf(box), box]);
}

function restoreUnsent() {
  const unsent = new Map(JSON.parse(sessionStorage.getItem(UNSENT)) ?? []);
  sessionStorage.removeItem(UNSENT);
  for (const [place, box] of typedTexts().filter(([place]) => unsent.has(place))) {
    box.value = unsent.get(place);
    box.dispatchEvent(new Event("input", {bubbles: true}));
    for (let fold = box.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
}

document.addEventListener("input", ({target}) => target.matches("[data-flavour]") && rewrite(target.closest(".draft")));
document.addEventListener("click", ({target}) => target.matches("[data-copy]") && copy(target.closest(".draft")));
document.addEventListener("submit", (event) => {
  if (event.target.hasAttribute("aria-busy")) event.preventDefault();
  event.target.setAttribute("aria-busy", "true");
  const others = typedTexts().filter(([, box]) => box.form !== event.target && box.value !== box.defaultValue);
  sessionStorage.setItem(UNSENT, JSON.stringify(others.map(([place, box]) => [place, box.value])));
});
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[aria-busy]")) form.removeAttribute("aria-busy");
});

// The browser may keep a page that is left, and bring it back without asking the server.
const hide = document.querySelector("[data-hide]")?.href;
if (hide) {
  addEventListener("pagehide", () => document.body.replaceChildren());
  addEventListener("pageshow", ({persisted}) => persisted && location.replace(hide));
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    document.body.hidden = true;
    location.replace(hide);
  }
}

// A banner's link leads to a form, which may be folded away.
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target?.scrollIntoView();
}
document.addEventListener("click", ({target}) => target.matches("a[href^='#']") && unfold(target.hash));
unfold(location.hash);

document.addEventListener("redrawn", ({detail}) => detail === "main" && restoreFlavour());
restoreFlavour();
restoreUnsent();
// So that the keyboard carries on from the news, and not from the top of the page.
document.querySelector(".notice")?.focus({preventScroll: true});
