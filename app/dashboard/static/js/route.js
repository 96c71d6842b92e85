// All that a view shows is in the URL's fragment, so that any view can be shared as a link.

const SETTLE_MS = 150;
let settling;
addEventListener("hashchange", () => clearTimeout(settling));

/** The `path` (a list) and the `query` (an object) of the present view. */
export function currentRoute() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return {
    path: path.split("/").filter(Boolean),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}

/** A path with a query, from which the values that are not set are left out. */
export function withQuery(path, query = {}) {
  const set = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return set.length ? `${path}?${new URLSearchParams(set)}` : path;
}

export function linkToJob(job, query) {
  return withQuery(`#/${job.kind}/${job.id}`, query);
}

/** The present view with some values changed. The zoom belongs to what was shown, so it goes. */
export function linkWith(changes) {
  const { path, query } = currentRoute();
  return withQuery(`#/${path.join("/")}`, { ...query, zoom: null, ...changes });
}

/** Put into the URL a change that the view has already made. */
export function remember(changes) {
  history.replaceState(null, "", linkWith({ zoom: currentRoute().query.zoom, ...changes }));
}

/** The same for a change that comes in bursts, as browsers limit how often a URL may change. */
export function rememberOnceSettled(changes) {
  clearTimeout(settling);
  settling = setTimeout(remember, SETTLE_MS, changes);
}

export function go(link) {
  location.hash = link;
}

export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
