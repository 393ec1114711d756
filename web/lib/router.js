// From the address to a page. All that a view shows is in its address, so it can be shared.

import { query } from "./api.js";
import { h } from "./dom.js";
import { loadSession, session } from "./session.js";
import { delay } from "./timers.js";

/** Browsers limit how often the address may be replaced, as dragging would. */
const ADDRESS_DELAY_MS = 150;
const RETRY_MS = 1000;
/** How long a page that is returned to may take to grow as long as it was. */
const REGROWTH_MS = 5000;

let current = null;
let show = () => {};

export function href(path, params) {
  return path + query(params);
}

export function currentPage() {
  return current;
}

export function navigate(url) {
  current?.writeAddress();
  history.replaceState({ scrollTop: current?.scroller.scrollTop }, "");
  history.pushState(null, "", url);
  show();
}

/** What a page's module gets: its default export is called with one. */
class Page {
  #leaving = new AbortController();
  #timer = 0;
  path = location.pathname;
  params = new URLSearchParams(location.search);
  root = h("div.page");
  /** What Back scrolls to where it was. */
  scroller = this.root;
  /** Aborts when the page is left. */
  signal = this.#leaving.signal;
  /** If set, it is called when only the query changes, and the page is not made anew. */
  onParams = null;
  /** Its own keys, as `[keys, meaning]`, for the list that ? shows. */
  shortcuts = [];

  setTitle(text) {
    document.title = [text, session.workspace, "sched"].filter(Boolean).join(" · ");
  }

  /** Change some parameters; null removes one. With `push`, Back undoes it. */
  setParams(changes, { push = false } = {}) {
    if (push) this.writeAddress();
    this.params = new URLSearchParams(query({ ...this.#values, ...changes }));
    if (push) history.pushState(null, "", href(this.path, this.#values));
    else this.#timer ||= setTimeout(() => this.writeAddress(), ADDRESS_DELAY_MS);
  }

  writeAddress() {
    if (this.#timer) history.replaceState(null, "", href(this.path, this.#values));
    this.forgetAddress();
  }

  forgetAddress() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  leave() {
    this.#leaving.abort();
  }

  get #values() {
    const names = [...this.params.keys()];
    return Object.fromEntries(names.map((name) => [name, this.params.getAll(name)]));
  }
}

export function startRouter(main, pages) {
  show = async () => {
    current?.forgetAddress();
    if (current?.onParams && current.path === location.pathname) {
      current.params = new URLSearchParams(location.search);
      current.onParams();
      return;
    }
    const isFirst = !current;
    current?.leave();
    const page = (current = new Page());
    document.dispatchEvent(new Event("navigated"));
    const module = await pages[page.path]().catch((error) => {
      // One that this browser cannot parse would be reloaded for ever.
      if (error instanceof SyntaxError) throw error;
      return { default: reloadOnceAnswered };
    });
    if (page.signal.aborted) return;
    main.replaceChildren(page.root);
    if (!isFirst) main.focus();
    module.default(page);
    if (history.state?.scrollTop) scrollBack(page, history.state.scrollTop);
  };
  addEventListener("popstate", show);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const isPlain = !(event.button || event.metaKey || event.ctrlKey || event.shiftKey);
    if (event.defaultPrevented || !isPlain || !link) return;
    const url = new URL(link.getAttribute("href"), location.href);
    if (url.origin !== location.origin || !(url.pathname in pages)) return;
    event.preventDefault();
    navigate(url);
  });
  show();
}

/** A module that failed to load, as while the server was away, is never tried again. */
async function reloadOnceAnswered({ root, signal }) {
  root.append(h("div.notice", h("p", "This page opens once the server answers.")));
  while (!signal.aborted) {
    const isAnswered = await loadSession().then(() => true, () => false);
    if (isAnswered && !signal.aborted) return location.reload();
    await delay(RETRY_MS);
  }
}

/** A page arrives in parts, so its place is held until all are there or the user moves. */
function scrollBack({ scroller, signal }, scrollTop) {
  const growth = new MutationObserver(() => (scroller.scrollTop = scrollTop));
  const stop = () => growth.disconnect();
  growth.observe(scroller, { childList: true, subtree: true });
  setTimeout(stop, REGROWTH_MS);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
}
