// Comforts on top of pages that work without them.
"use strict";

const root = document.documentElement;
const REFRESH_MS = 2000;
const PATIENCE_MS = 4000;
const NOTICE_MS = 8000;
const PAGE_ROWS = 50;

// Set before the first paint, so that the other theme never flashes.
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

async function load(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.redirected) location.reload(); // The session has ended.
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Swaps in the fresh copy of a part, and keeps its open sections, its scrolling and the keyboard's place.
function swap(part, page) {
  const fresh = page.getElementById(part.id);
  if (!fresh) throw new Error(`The page has no #${part.id}`);
  const selection = getSelection();
  if (!selection.isCollapsed && selection.containsNode(part, true)) return;
  for (const open of part.querySelectorAll("details[open][id]")) page.getElementById(open.id)?.setAttribute("open", "");
  // The CSRF token is masked anew for each page, and any of its forms will do.
  const token = part.querySelector("[name=_csrf]")?.value;
  if (token) fresh.querySelector("[name=_csrf]")?.setAttribute("value", token);
  // A click is lost if its button is replaced between press and release.
  if (part.isEqualNode(fresh) || part.matches(":active")) return;
  const stops = (of) => [of, ...of.querySelectorAll("a, button, summary, pre")];
  const focused = stops(part).indexOf(document.activeElement);
  const label = document.activeElement.textContent;
  const scrolls = stops(part).map((stop) => [stop.scrollLeft, stop.scrollTop]);
  part.replaceWith(fresh);
  stops(fresh).forEach((stop, i) => scrolls[i]?.some(Boolean) && stop.scrollTo(...scrolls[i]));
  const next = stops(fresh)[focused];
  // Another button may have taken the place, and must not get a key meant for the first.
  if (next && (next.tagName !== "BUTTON" || next.textContent === label)) next.focus({ preventScroll: true });
}

function keepFresh(toggle) {
  const parts = () => document.querySelectorAll("[data-live]");
  const show = (state) => {
    toggle.textContent = toggle.dataset.state = state;
    toggle.hidden = parts().length === 0;
  };
  const paused = () => toggle.dataset.state === "Paused";
  const refresh = async () => {
    if (!paused() && !document.hidden && parts().length > 0) {
      let state = "Live";
      try {
        const page = await load(location.href);
        parts().forEach((part) => swap(part, page));
      } catch {
        state = "Out of date";
      }
      show(paused() ? "Paused" : state);
    }
    setTimeout(refresh, REFRESH_MS);
  };
  toggle.addEventListener("click", () => show(paused() ? "Live" : "Paused"));
  show("Live");
  setTimeout(refresh, REFRESH_MS);
}

// Shows what the form would do as it is typed in, and keeps the address fit to share.
function previewWhileTyping(form) {
  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    const mine = (timer = setTimeout(async () => {
      const fields = new URLSearchParams(new FormData(form));
      fields.delete("_csrf");
      history.replaceState(null, "", `?${fields}`);
      const page = await load(location.href);
      if (mine === timer) swap(document.getElementById(form.dataset.preview), page);
    }, 250));
  });
}

// Goes on with a search that left its page short, and adds what it finds, until it has a page of jobs.
function searchOn(link) {
  let run;
  const stop = () => {
    run = null;
    link.textContent = "Go on";
  };
  const go = async () => {
    const mine = (run = Symbol());
    const rest = document.getElementById("rest");
    link.textContent = "Stop";
    for (let added = 0; added < PAGE_ROWS; ) {
      const page = await load(link.href).catch(() => null);
      if (run !== mine) return;
      // The link then opens the page, which says what is wrong.
      if (!page?.getElementById("rest")) return link.replaceWith(Object.assign(link.cloneNode(), { textContent: "Go on" }));
      const rows = page.querySelectorAll("tbody tr");
      const shown = document.querySelector("tbody");
      if (shown) shown.append(...rows);
      else if (rows.length > 0) rest.before(page.querySelector(".table"));
      added += rows.length;
      const next = page.getElementById("go-on");
      if (!next) {
        if (shown) page.querySelector(".empty")?.remove();
        if (!new URLSearchParams(location.search).has("cursor")) page.querySelector(".pager a:not([rel])")?.remove();
        return rest.replaceWith(page.getElementById("rest"));
      }
      link.href = next.getAttribute("href");
      document.getElementById("scanned").replaceChildren(...page.getElementById("scanned").childNodes);
    }
    stop();
  };
  link.addEventListener("click", (event) => {
    event.preventDefault();
    if (run) stop();
    else go();
  });
  go();
}

// A token after the # of a link never reaches a server's log.
function signInFromLink() {
  if (!location.hash.startsWith("#token=")) return;
  const token = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.getElementById("sign-in");
  if (!form) return;
  form.elements.token.value = decodeURIComponent(token);
  form.submit();
}

// A link to the page that is already open changes only the hash, and its form may have expired.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

// The second click of a double click may land on the page that the first one led to.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
  document.querySelectorAll("[data-preview]").forEach(previewWhileTyping);
  document.querySelectorAll("#go-on").forEach(searchOn);
  signInFromLink();
  // A page that answers a refused form has the form's address, which cannot be refreshed.
  const { address } = document.getElementById("main").dataset;
  if (address) history.replaceState(null, "", address);
  document.querySelectorAll(".toast").forEach((notice) => {
    notice.addEventListener("click", () => notice.remove());
    if (notice.matches(".good")) setTimeout(() => notice.remove(), NOTICE_MS);
  });
  keepFresh(document.getElementById("live"));
});

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addEventListener("keydown", (event) => {
  const search = document.getElementById("find");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
