const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filters, who, kind, summary, filtered] = ["filters", "who", "kind", "summary", "filtered"].map(byId);
const wholeSummary = summary.textContent;
// A finding is `of` a fight or a board, such as "fight-3", or of neither.
const findings = JSON.parse(byId("findings").textContent).map(([of, person, kind, decisive, hosting]) => (
  { of, person: String(person), kind: String(kind), decisive, hosting }
));
const MOST_UNPACKED = 40; // When a filter leaves no more batches than this, all are unpacked, so that they print.
let shown = null; // This holds the fights and boards that fit. It is null while nothing is filtered.
let leftOut = new Map(); // This counts the findings of each that are of another kind than the chosen one.

const counted = (number, thing) => `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
const fits = (chosen, values) => !chosen.value || values === undefined || values.split(" ").includes(chosen.value);
const linked = () => location.hash.match(/^#((?:fight|result|board)-\d+)$/)?.[1].replace("result", "fight");
const isShown = (of) => !shown || shown.has(of) || of === linked();

// A person picks whole fights and boards, with all that anyone did in them. A kind then picks among the findings.
function filter() {
  const isFiltered = Boolean(who.value || kind.value);
  if (!isFiltered && !shown) return;
  const results = all("[data-people]");
  const theirs = new Set([
    ...results.filter(({ dataset }) => fits(who, dataset.people)).map(({ dataset }) => dataset.of),
    ...findings.filter((finding) => fits(who, finding.person)).map((finding) => finding.of),
  ]);
  const bearing = findings.filter((finding) => (finding.of ? theirs.has(finding.of) : fits(who, finding.person)));
  const found = bearing.filter((finding) => fits(kind, finding.kind));
  const withFinding = new Set(found.map((finding) => finding.of));
  const matching = results.filter(({ dataset }) => (
    theirs.has(dataset.of) && (!kind.value || withFinding.has(dataset.of) || dataset.has === kind.value)
  ));
  shown = isFiltered ? new Set(matching.map(({ dataset }) => dataset.of)) : null;
  leftOut = new Map();
  for (const { of } of findings.filter((each) => !fits(kind, each.kind))) leftOut.set(of, (leftOut.get(of) ?? 0) + 1);
  const batches = all(".batch");
  for (const batch of batches) batch.hidden = !batch.dataset.fights.trim().split(" ").some(isShown);
  const shownBatches = batches.filter((batch) => !batch.hidden);
  if (batches.length) byId("fights").hidden = !shownBatches.length;
  if (shownBatches.length <= MOST_UNPACKED) shownBatches.forEach(unpack);
  hideWithin(document);
  sumUp(isFiltered, matching, found);
}

function hideWithin(root) {
  for (const each of all("[data-of]", root)) {
    each.hidden = !isShown(each.dataset.of);
    const hidden = leftOut.get(each.dataset.of);
    const note = hidden ? ` The filter hides ${hidden} of another kind.` : "";
    each.querySelector(".assessment").dataset.note = note;
  }
  for (const item of all("[data-who], [data-kind]", root)) {
    item.hidden = !(fits(who, item.dataset.who) && fits(kind, item.dataset.kind));
  }
  for (const list of all("[data-list]", root)) {
    list.hidden = !list.querySelector(":is([data-who], [data-kind], [data-people]):not([hidden], [hidden][data-of] *)");
  }
}

function sumUp(isFiltered, results, found) {
  filtered.hidden = !isFiltered;
  if (!isFiltered) {
    summary.textContent = wholeSummary;
    return;
  }
  const boards = results.filter((result) => result.matches(".board")).length;
  const unconfirmed = results.filter((result) => result.matches("[data-unconfirmed]")).length;
  const hosting = found.filter((finding) => finding.hosting).length;
  const decisive = found.filter((finding) => finding.decisive).length;
  const counts = [
    byId("fights") && counted(results.length - boards - unconfirmed, "fight"),
    unconfirmed && counted(unconfirmed, "unconfirmed fight"),
    byId("boards") && counted(boards, "roll board"),
    counted(found.length - hosting, "finding"),
    hosting && counted(hosting, "host's action"),
  ];
  const weight = decisive ? ` ${decisive.toLocaleString("en")} of these could have changed a result.` : "";
  summary.textContent = `${counts.filter(Boolean).join(", ")}.${weight}`;
  const names = [who, kind].filter((chosen) => chosen.value).map((chosen) => chosen.selectedOptions[0].text);
  const nothing = results.length || found.length ? "" : " Nothing matches.";
  filtered.textContent = `Showing only: ${names.join(", ")}.${nothing} The whole report has ${wholeSummary}`;
}

// A long report holds its fights compressed, in batches.
const unpacking = new Map();

function unpack(batch) {
  const packed = batch.querySelector(":scope > script");
  if (packed && !unpacking.has(batch)) {
    const bytes = Uint8Array.from(atob(packed.textContent), (character) => character.charCodeAt(0));
    const html = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
    unpacking.set(batch, html.then((text) => {
      batch.innerHTML = text;
      if (shown) hideWithin(batch);
    }));
  }
  return unpacking.get(batch);
}

const nearTheScreen = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => unpack(entry.target)),
  { rootMargin: "100%" },
);
all(".batch:has(> script)").forEach((batch) => nearTheScreen.observe(batch));

// Each entry of the browser's history keeps the filters, and the link by which the reader left it.
function remember(leftBy = history.state?.leftBy) {
  history.replaceState({ who: who?.value, kind: kind?.value, leftBy }, "");
}

async function arrive() {
  const leftBy = history.state?.leftBy;
  remember();
  if (filters) filter();
  // The batches beside the linked one are unpacked first, or they would push it off the screen a moment later.
  const batches = all(".batch:not([hidden])");
  const place = batches.findIndex((batch) => batch.dataset.fights.split(" ").includes(linked()));
  if (place >= 0) await Promise.all(batches.slice(Math.max(0, place - 1), place + 2).map(unpack));
  const link = leftBy && document.querySelector(leftBy);
  const target = linked() && byId(location.hash.slice(1));
  if (link) {
    link.focus();
  } else if (target) {
    target.scrollIntoView();
    (target.matches("article") ? target : target.querySelector("a")).focus({ preventScroll: true });
  }
}

addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  const holder = link?.parentElement.closest("[id]");
  if (link) remember(`${holder ? `#${holder.id}` : "nav"} a[href="${link.getAttribute("href")}"]`);
});
addEventListener("hashchange", arrive);

// A phone's preview runs no script, and shows the whole report with no filters.
if (filters) {
  filters.hidden = false;
  who.value = history.state?.who ?? "";
  kind.value = history.state?.kind ?? "";
  filters.addEventListener("change", () => {
    if (linked()) history.replaceState(null, "", "#"); // The reader has left that fight behind.
    remember();
    filter();
  });
}
arrive();

let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
