// Calling the HTTP API, with the session's cookie.

class ApiError extends Error {
  /** The status is 0 where the server gave no answer. */
  constructor(message, status) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** A query string from an object. Arrays repeat their name, dates are ISO, and null is left out. */
export function query(params = {}) {
  const pairs = Object.entries(params)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "" && value !== false)
    .map(([name, value]) => [name, value instanceof Date ? value.toISOString() : value]);
  // These are legal in a query, and an address with them reads better.
  const text = new URLSearchParams(pairs).toString().replace(/%2F|%3A/g, decodeURIComponent);
  return text && `?${text}`;
}

export function apiUrl(path, params) {
  return `/api/v1/${path}${query(params)}`;
}

export async function get(path, params, signal) {
  return contentOf(await request(apiUrl(path, params), { signal }));
}

/** One page of a list, and the cursor of the next if there is one. */
export async function getPage(path, params, signal) {
  const response = await request(apiUrl(path, params), { signal });
  const cursor = response.headers.get("Link")?.match(/[?&]cursor=(\d+)/)?.[1];
  return { items: await response.json(), cursor };
}

/** Every page of a list. */
export async function getAll(path, params, signal) {
  let all = [];
  let page = {};
  do {
    page = await getPage(path, { ...params, cursor: page.cursor }, signal);
    all = all.concat(page.items);
  } while (page.cursor);
  return all;
}

export async function send(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(apiUrl(path), { method, headers, body: JSON.stringify(body) });
  return contentOf(response);
}

export function post(path, body = {}) {
  return send("POST", path, body);
}

function contentOf(response) {
  return response.status === 204 ? null : response.json();
}

async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new ApiError("The server does not answer.", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ error: response.statusText }));
  throw new ApiError(body.error, response.status);
}
