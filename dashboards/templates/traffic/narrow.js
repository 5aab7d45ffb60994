// Narrows the list of answers. The choices are kept in the address, so that Back and a copied link restore them.
"use strict";
const MOST_LINKED = 100;
const [section, form, list, more, these] = ["#answers", "#answers form", "#list", "#more", "#these"].map(
  selector => document.querySelector(selector));
const selects = [...form.querySelectorAll("select")];
const fields = [...selects, form.elements.text];
const step = Number(section.dataset.step);
const answers = [...list.querySelectorAll(".case")]
  .sort((one, other) => one.dataset.place - other.dataset.place)
  .map(card => ({card, facets: JSON.parse(card.dataset.facets), text: `${card.textContent} ${card.dataset.span}`.toLowerCase()}));
const number = count => count.toLocaleString("en-US");
let most = step;

// Returns the answers that fit every choice, and writes beside each option how many it would leave.
function narrow() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/);
  const chosen = selects.filter(select => select.value).map(select => [select, select.name, select.value]);
  const counts = new Map(selects.map(select => [select, new Map()]));
  const found = answers.filter(({facets, text}) => {
    if (!words.every(word => text.includes(word))) return false;
    const unmet = chosen.filter(([, name, value]) => !facets[name].includes(value)).map(([select]) => select);
    for (const select of unmet.length > 1 ? [] : unmet.length ? unmet : selects) {
      const counted = counts.get(select);
      for (const value of facets[select.name]) counted.set(value, (counted.get(value) ?? 0) + 1);
    }
    return !unmet.length;
  });
  for (const [select, counted] of counts) {
    for (const option of [...select.options].slice(1)) option.label = `${option.text} (${number(counted.get(option.value) ?? 0)})`;
  }
  return found;
}

function show() {
  const found = narrow();
  const groups = new Map();
  for (const {card} of found) {
    const key = form.elements.repeats.checked ? card : card.dataset.like;
    groups.set(key, {card, ...groups.get(key), times: (groups.get(key)?.times ?? 0) + 1});
  }
  list.replaceChildren(...[...groups.values()].slice(0, most).map(({card, times}) => {
    const shown = card.cloneNode(true);
    if (times > 1) shown.querySelector(".status").append(Object.assign(document.createElement("strong"), {textContent: `Given ${number(times)} times`}));
    return shown;
  }));
  const distinct = groups.size < found.length ? `, ${number(groups.size)} without repeats` : "";
  form.querySelector("output").value = `${number(found.length)} of ${number(answers.length)} answers${distinct}`;
  more.hidden = groups.size <= most;
  more.textContent = `Show more (${number(groups.size - most)} left)`;
  for (const field of fields) field.classList.toggle("chosen", Boolean(field.value));
  link(found.map(({card}) => card.dataset.span));
}

function link(spanIds) {
  const address = new URL(these.href);
  address.searchParams.set("spanFilterCondition", `span_id in ${JSON.stringify(spanIds.slice(0, MOST_LINKED))}`);
  these.href = address;
  these.textContent = spanIds.length ? `Open ${spanIds.length > MOST_LINKED ? `the first ${MOST_LINKED}` : "these"} in Phoenix` : "";
}

function restore() {
  const [, query] = location.hash.match(/^#answers\?(.*)/) ?? [];
  if (query !== undefined) {
    const wanted = new URLSearchParams(query);
    for (const field of fields) field.value = wanted.get(field.name) ?? "";
    form.querySelector("details").open ||= selects.some(select => select.value && select.closest("details"));
    most = step;
  }
  show();
  if (query !== undefined) section.scrollIntoView();
}

function remember() {
  const query = new URLSearchParams(fields.filter(field => field.value).map(field => [field.name, field.value]));
  history.replaceState(null, "", `#answers?${query}`);
  most = step;
  show();
}

form.addEventListener("input", remember);
form.addEventListener("reset", () => setTimeout(remember));
form.addEventListener("submit", event => event.preventDefault());
more.addEventListener("click", () => { most += step; show(); });
addEventListener("hashchange", restore);
addEventListener("click", event => {
  const count = event.target.closest("[data-only]");
  if (!count) return;
  event.preventDefault();
  history.pushState(null, "", `#answers?${count.dataset.only}`);
  restore();
});
form.hidden = false;
restore();
